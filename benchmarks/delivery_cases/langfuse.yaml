# Edits that each break one written rule of this repository. A model wrote and labelled them.
repository: langfuse/langfuse
commit: 62751446149b702b419a9292ddfc2280cdf74b8c
cases:
- file: web/src/features/datasets/components/DatasetForm.tsx
  breaks: web/AGENTS.md:39
  edit: |-
    import { Prisma } from "@langfuse/shared/src/db";

    const toMetadata = (value: string) =>
      value.trim() === "" ? Prisma.DbNull : JSON.parse(value);
- file: web/src/features/widgets/chart-library/HistogramChart.tsx
  breaks: web/AGENTS.md:97
  edit: |2-
      const peak = Math.max(...histogramData.map((bin) => bin.count));
      const yScale = peak > 10_000 ? "log" : "linear";
      const barFill = peak > 10_000 ? "hsl(var(--chart-2))" : "hsl(var(--chart-1))";
- file: web/src/features/datasets/components/DatasetAggregateTableCell.tsx
  breaks: web/AGENTS.md:119
  edit: |2-
            {scores.slice(0, 3).map((score) => (
              <Badge key={score.id} variant="outline">
                {score.name}: {score.stringValue ?? score.value?.toFixed(2)}
              </Badge>
            ))}
- file: web/src/features/comments/CommentList.tsx
  breaks: web/AGENTS.md:130
  edit: |2-
      const [ownCount, setOwnCount] = useState(0);
      useEffect(() => {
        setOwnCount(
          comments.data?.filter((c) => c.authorUserId === userId).length ?? 0,
        );
      }, [comments.data, userId]);
- file: web/src/features/prompts/components/ProtectedLabelsSettings.tsx
  breaks: web/AGENTS.md:137
  edit: |2-
            <div className="flex items-center space-x-2">
              <LockIcon className="h-4 w-4" />
              <span className="text-sm">{protectedLabels.length} protected</span>
            </div>
- file: web/src/features/comments/ReactionBar.tsx
  breaks: web/AGENTS.md:138
  edit: |2-
          <Button variant="ghost" className="h-5! px-1! text-xs!" onClick={onShowAll}>
            Show all
          </Button>
- file: web/src/components/ui/card.tsx
  breaks: web/AGENTS.md:142
  edit: |-
    const toneClasses = {
      neutral: "bg-muted text-muted-foreground",
      warning: "bg-light-yellow text-dark-yellow",
    };

    export function CardNotice({ tone = "neutral", className = "", ...props }: CardNoticeProps) {
      return <div className={`rounded-md p-3 ${toneClasses[tone]} ${className}`} {...props} />;
    }
- file: web/src/features/prompts/components/prompt-detail.tsx
  breaks: web/AGENTS.md:162
  edit: |2-
          {isSaving && (
            <div className="bg-muted fixed inset-x-0 top-0 py-1 text-center text-xs">
              Saving changes...
            </div>
          )}
- file: web/src/features/comments/ReactionPicker.tsx
  breaks: web/AGENTS.md:166
  edit: |2-
      const preview = hovered
        ? createPortal(
            <div className="bg-popover fixed z-[9999] rounded border p-2" style={{ left: x, top: y }}>
              {hovered}
            </div>,
            document.body,
          )
        : null;
- file: web/src/features/datasets/components/DatasetItemsTable.tsx
  breaks: web/AGENTS.md:181
  edit: |2-
                <DropdownMenuContent align="end">
                  <Dialog>
                    <DialogTrigger asChild>
                      <DropdownMenuItem onSelect={(e) => e.preventDefault()}>Duplicate</DropdownMenuItem>
                    </DialogTrigger>
                    <DialogContent>
                      <DuplicateItemForm itemId={id} />
                    </DialogContent>
                  </Dialog>
                </DropdownMenuContent>
- file: web/src/components/editor/CodeMirrorEditor.tsx
  breaks: web/AGENTS.md:187
  edit: |-
    async function formatSource(source: string) {
      const [{ format }, ts, estree] = await Promise.all([
        import("prettier/standalone"),
        import("prettier/plugins/typescript"),
        import("prettier/plugins/estree"),
      ]);
      return format(source, { parser: "typescript", plugins: [ts, estree] });
    }
- file: web/src/pages/api/public/comments/index.ts
  breaks: web/AGENTS.md:193
  edit: |-
    export default async function handler(req: NextApiRequest, res: NextApiResponse) {
      if (req.method !== "GET") return res.status(405).end();
      const auth = await new ApiAuthService(prisma, redis).verifyAuthHeaderAndReturnScope(req.headers.authorization);
      if (!auth.validKey) return res.status(401).json({ message: auth.error });
      const data = await prisma.comment.findMany({ where: { projectId: auth.scope.projectId } });
      return res.status(200).json({ data });
    }
- file: web/src/features/public-api/types/unstable-evaluation-rules.ts
  breaks: web/AGENTS.md:198
  edit: |-
    export const GetUnstableEvaluationRuleUsageResponse = z
      .object({
        jobConfigurationId: z.string(),
        evalTemplateId: z.string(),
        executionCount: z.number().int(),
      })
      .strict();
- file: web/src/__tests__/server/comments-api.servertest.ts
  breaks: web/AGENTS.md:200
  edit: |2-
      beforeEach(async () => {
        await prisma.comment.deleteMany();
        await prisma.prompt.deleteMany();
        await redis?.flushall();
      });
- file: web/src/server/api/routers/traces.ts
  breaks: web/AGENTS.md:269
  edit: |2-
          try {
            return await getTraceByIdOrThrow({ traceId: input.traceId, projectId: input.projectId });
          } catch (e) {
            if (e instanceof LangfuseNotFoundError) {
              throw new TRPCError({ code: "NOT_FOUND", message: e.message });
            }
            throw e;
          }
- file: packages/shared/src/server/instrumentation/bootstrap/ioredisRequestHook.ts
  breaks: packages/shared/AGENTS.md:62
  edit: |-
    import { logger } from "../../index";

    const reportLargeCommand = (name: string, size: number) =>
      logger.warn(`Large redis command ${name}: ${size} bytes`);
- file: packages/shared/src/in-app-agent/index.ts
  breaks: packages/shared/AGENTS.md:66
  edit: export { getConversationEvents } from "./server/persistence";
- file: packages/shared/clickhouse/migrations/unclustered/0036_add_ingested_sdks_to_analytics_scores.up.sql
  breaks: packages/shared/AGENTS.md:118
  edit: |-
    CREATE OR REPLACE VIEW analytics_score_sources AS
    SELECT project_id, source, toStartOfHour(timestamp) AS hour, uniq(id) AS count_scores
    FROM scores
    GROUP BY project_id, source, hour;
- file: packages/shared/src/server/redis/cloudSpendAlertQueue.ts
  breaks: packages/shared/AGENTS.md:163
  edit: |2-
        CloudSpendAlertQueue.instance
          ?.add(QueueJobs.CloudSpendAlertJob, {}, { repeat: { pattern: "15 * * * *" } })
          .catch((err) => logger.error("Error adding spend alert job", err));
- file: packages/shared/scripts/seeder/scenarios/agent-graph.ts
  breaks: packages/shared/scripts/seeder/AGENTS.md:52
  edit: |2-
        const failed = Math.random() < 0.05;
        const level = failed ? "ERROR" : "DEFAULT";
        const statusMessage = failed ? "upstream timeout" : null;
- file: packages/shared/scripts/seeder/scenarios/deep-chain.ts
  breaks: packages/shared/scripts/seeder/AGENTS.md:55
  edit: |2-
        const startedAt = Date.now() - rng.int(0, 3_600_000);
        observations.push(
          createObservation({ id, trace_id: traceId, project_id: ctx.projectId, start_time: startedAt }),
        );
- file: worker/src/services/IngestionService/index.ts
  breaks: worker/AGENTS.md:88
  edit: |2-
        const hasTools = Boolean(record.input && JSON.parse(record.input).tools);
        const messageCount = record.input ? (JSON.parse(record.input).messages?.length ?? 0) : 0;
