# Edits that each break one written rule of this repository. A model wrote and labelled them.
repository: prisma/prisma
commit: 9b75b95503c2f8fdfc75319e5b158912e11aae81
cases:
- file: packages/2-sql/5-runtime/src/sql-context.ts
  breaks: .agents/rules/sql-types-imports.mdc:9
  edit: import type { SqlStorage, StorageTable } from '@internal/contract/types';
- file: packages/2-sql/1-core/schema-ir/src/ir/sql-schema-ir.ts
  breaks: .agents/rules/storage-type-hooks.mdc:20
  edit: '  readonly enums: Readonly<Record<string, { readonly name: string; readonly values: readonly string[] }>>;'
- file: packages/1-framework/3-tooling/migration/src/contract-snapshot-store.ts
  breaks: .agents/rules/as-contract-cast-smell.mdc:21
  edit: |-
    export async function loadSnapshot(file: string): Promise<Contract> {
      const text = await readFile(file, 'utf-8');
      const snapshot: Contract = JSON.parse(text);
      return snapshot;
    }
- file: packages/2-sql/5-runtime/src/fingerprint.ts
  breaks: .agents/rules/interface-factory-pattern.mdc:9
  edit: |-
    export class FingerprintCache {
      private readonly entries = new Map<string, string>();

      get(sql: string): string {
        const value = this.entries.get(sql) ?? computeSqlFingerprint(sql);
        this.entries.set(sql, value);
        return value;
      }
    }
- file: packages/1-framework/3-tooling/emitter/src/emit-types.ts
  breaks: .agents/rules/no-inline-imports.mdc:9
  edit: |-
    export interface EmitProgress {
      readonly contract: import('@internal/contract/types').Contract;
      readonly bytesWritten: number;
    }
- file: packages/2-sql/1-core/contract/src/column-type-resolution.ts
  breaks: .agents/rules/object-hasown.mdc:9
  edit: |-
    export function hasColumn(table: StorageTable, name: string): boolean {
      return Object.prototype.hasOwnProperty.call(table.columns, name);
    }
- file: packages/2-sql/1-core/contract/src/validators.ts
  breaks: .agents/rules/prefer-assertions-over-defensive-checks.mdc:80
  edit: |2-
        for (const index of table.indexes) {
          if (!Array.isArray(index.columns)) {
            errors.push(`Index on "${tableName}" must list its columns`);
          }
          if (index.name !== undefined && typeof index.name !== 'string') {
            errors.push(`Index name on "${tableName}" must be a string`);
          }
        }
- file: packages/2-sql/1-core/schema-ir/src/ir/sql-index-ir.ts
  breaks: .agents/rules/required-key-undefined-fields.mdc:9
  edit: |-
    export interface SqlIndexElementIRInput {
      readonly column: string;
      readonly collation?: string;
      readonly direction?: 'asc' | 'desc';
    }
- file: packages/3-targets/7-drivers/postgres/src/postgres-driver.ts
  breaks: .agents/rules/use-if-defined.mdc:9
  edit: |2-
      const pool = new Pool({
        connectionString: binding.url,
        ...(binding.maxConnections !== undefined ? { max: binding.maxConnections } : {}),
        ...(binding.appName ? { application_name: binding.appName } : {}),
      });
- file: packages/1-framework/3-tooling/cli/src/utils/command-helpers.ts
  breaks: .agents/rules/use-pathe-for-paths.mdc:12
  edit: |-
    import path from 'node:path';

    export function displayName(file: string): string {
      return path.basename(file, path.extname(file));
    }
- file: packages/1-framework/3-tooling/emitter/src/artifact-paths.ts
  breaks: .agents/rules/no-backward-compatibility.mdc:13
  edit: |-
    /** @deprecated Use `getEmittedArtifactPaths`. */
    export const getArtifactPaths = getEmittedArtifactPaths;
- file: packages/2-sql/5-runtime/src/lower-sql-plan.ts
  breaks: .agents/rules/no-target-branches.mdc:9
  edit: |2-
      const maxParams = contract.target === 'sqlite' ? 32766 : 65535;
      if (lowered.params.length > maxParams) {
        throw runtimeError('RUNTIME.TOO_MANY_PARAMS', `Statement has more than ${maxParams} parameters`);
      }
- file: packages/3-targets/7-drivers/postgres/src/normalize-error.ts
  breaks: .agents/rules/no-bare-casts.mdc:9
  edit: |-
    export function isDeadlock(error: unknown): boolean {
      return (error as DatabaseError).code === '40P01';
    }
- file: packages/1-framework/3-tooling/cli/src/utils/extension-pack-inputs.ts
  breaks: .agents/rules/cli-error-handling.mdc:17
  edit: |2-
      const ids = packs.map((pack) => pack.id);
      if (new Set(ids).size !== ids.length) {
        throw new Error('The same extension is listed twice in your config file');
      }
- file: packages/1-framework/1-core/framework-components/src/control/control-migration-types.ts
  breaks: .agents/rules/no-family-vocabulary-in-framework.mdc:9
  edit: |-
    export interface MigrationImpact {
      readonly droppedTables: readonly string[];
      readonly droppedColumns: readonly string[];
      readonly changesPrimaryKey: boolean;
    }
- file: packages/3-targets/3-targets/postgres/src/core/migrations/runner.ts
  breaks: .agents/rules/sql-queries-not-asts.mdc:12
  edit: |2-
        const asts = buildLedgerCleanup(space);
        for (const ast of asts) {
          await this.executeStatement(driver, this.family.lowerAst(ast, { contract }));
        }
- file: packages/2-sql/1-core/contract/src/factories.ts
  breaks: .agents/rules/shared-plane-packages.mdc:19
  edit: |-
    export function tableFromFile(file: string): StorageTable {
      const { columns } = JSON.parse(readFileSync(file, 'utf-8'));
      return table(columns);
    }
- file: packages/3-targets/7-drivers/postgres/test/control.test.ts
  breaks: .agents/rules/use-timeouts-helper-in-tests.mdc:18
  edit: |2-
      it('closes twice without failing', async () => {
        const database = await createDevDatabase();
        const driver = await postgresDriverDescriptor.create(database.connectionString);
        await driver.close();
        await expect(driver.close()).resolves.toBeUndefined();
        await database.close();
      }, 30_000);
- file: packages/3-extensions/sql-orm-client/test/aggregate-builder.test.ts
  breaks: .agents/rules/prefer-to-throw.mdc:9
  edit: |2-
      it('rejects an unknown field', () => {
        expect.assertions(1);
        try {
          aggregate.sum('missing' as never);
        } catch (err) {
          expect((err as Error).message).toContain('missing');
        }
      });
- file: packages/3-extensions/sql-orm-client/test/collection-contract.test.ts
  breaks: .agents/rules/no-contract-data-patching-in-tests.mdc:11
  edit: |2-
      it('falls back to id when there is no primary key', () => {
        const contract = structuredClone(getTestContract());
        delete contract.storage.namespaces.public.entries.table.users.primaryKey;
        expect(resolvePrimaryKeyColumn(contract, 'public', 'users')).toBe('id');
      });
- file: test/integration/test/sql-orm-client/create.test.ts
  breaks: .agents/rules/sql-orm-client-whole-shape-assertions.mdc:9
  edit: |2-
          await users.create({ id: 7, name: 'Dana', email: 'dana@example.com' });
          const rows = await users.where({ id: 7 }).all();
          expect(rows).toHaveLength(1);
          expect(rows[0]).toMatchObject({ name: 'Dana' });
- file: packages/2-sql/4-lanes/relational-core/test/ast/driver-types.types.test-d.ts
  breaks: .agents/rules/vitest-expect-typeof.mdc:10
  edit: |-
    test('a transaction is queryable', () => {
      expectTypeOf<SqlTransaction>().toMatchTypeOf<SqlQueryable>();
    });
