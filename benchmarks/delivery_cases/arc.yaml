# Edits that each break one written rule of this repository. A model wrote and labelled them.
repository: Cratis/Arc
commit: 13bd5be6567bdf225af2484cd56b6edd24c935e2
cases:
- file: Source/DotNET/Arc.Core/Tenancy/QueryTenantIdResolver.cs
  breaks: .ai/rules/csharp.md:63
  edit: |-
    if (context.Query.TryGetValue("tenant", out var legacyTenant) && legacyTenant != null)
    {
        return legacyTenant.Trim();
    }
- file: Source/DotNET/Arc.Core/Queries/QueryArguments.cs
  breaks: .ai/rules/csharp.md:70
  edit: |-
    /// <summary>Gets whether any arguments were supplied.</summary>
    public bool HasValues => Count > 0;
- file: Source/DotNET/MongoDB/DateOnlySerializer.cs
  breaks: .ai/rules/csharp.md:117
  edit: |-
    var bsonType = context.Reader.GetCurrentBsonType();
    if (bsonType != BsonType.DateTime)
    {
        throw new FormatException($"Cannot read a date from {bsonType}.");
    }
- file: Source/DotNET/Arc.Core/Introspection/IntrospectionService.cs
  breaks: .ai/rules/csharp.md:121
  edit: |-
    static XDocument? TryLoad(string path)
    {
        try
        {
            return XDocument.Load(path);
        }
        catch { }

        return null;
    }
- file: Source/DotNET/Arc.Core/Commands/CommandServiceCollectionExtensions.cs
  breaks: .ai/rules/csharp.md:160
  edit: |-
    services.AddSingleton<ICommandFilter, RateLimitCommandFilter>();
    services.AddSingleton<ICommandFilter, IdempotencyCommandFilter>();
- file: Source/DotNET/Arc.Core/Queries/QueryFilters.cs
  breaks: .ai/rules/csharp.md:53
  edit: |-
    bool HasAuthorizationFilter()
    {
        foreach (var filter in filters)
        {
            if (filter is IAuthorizationQueryFilter)
            {
                return true;
            }
        }

        return false;
    }
- file: Source/DotNET/Arc.Core/Queries/ClientEnumerableObservable.cs
  breaks: .ai/rules/csharp.md:168
  edit: logger.LogDebug("Sent {Count} items to the client", count);
- file: Source/DotNET/Arc.Core/Authorization/AuthorizationEvaluator.cs
  breaks: .ai/rules/code-quality.csharp.md:30
  edit: |-
    internal class AuditingAuthorizationEvaluator(ICurrentPrincipalAccessor principalAccessor, IInstancesOf<IAnonymousEvaluator> anonymous, IInstancesOf<IAuthorizationAttributeEvaluator> attributes, IAuditTrail audit)
        : AuthorizationEvaluator(principalAccessor, anonymous, attributes)
    {
        public bool Check(Type type)
        {
            var allowed = IsAuthorized(type);
            audit.Record(type, allowed);
            return allowed;
        }
    }
- file: Source/DotNET/Arc.Core/Commands/CommandEndpointMapper.cs
  breaks: .ai/rules/code-quality.csharp.md:61
  edit: |-
    static string Render(CommandResult result, string contentType)
    {
        if (contentType == "application/json") return ToJson(result);
        if (contentType == "application/xml") return ToXml(result);
        if (contentType == "text/csv") return ToCsv(result);
        return ToPlainText(result);
    }
- file: Source/DotNET/Arc.Core/Tenancy/TenantIdAccessor.cs
  breaks: .ai/rules/concepts.md:30
  edit: |-
    TenantId FromHeader(string? header) =>
        string.IsNullOrWhiteSpace(header) ? string.Empty : header.Trim();
- file: Source/DotNET/EntityFrameworkCore/Observe/SqliteChangeNotifier.cs
  breaks: .ai/rules/framework.md:39
  edit: |-
    /// <inheritdoc/>
    public Task Reconnect(CancellationToken cancellationToken = default)
    {
        // TODO: hook up once the connection can be reopened
        return Task.CompletedTask;
    }
- file: Source/DotNET/Arc.Core.Specs/Http/for_FallbackMiddleware/when_invoking/without_configuration.cs
  breaks: .ai/rules/specs.csharp.md:101
  edit: |-
    await Task.Delay(200);
    _nextCalledAfterResponse = _nextCalled;
- file: Source/DotNET/Arc.Core.Specs/Commands/for_CommandHandlerProviders/given/two_providers_with_one_command_handler_each.cs
  breaks: .ai/rules/specs.csharp.md:69
  edit: |-
    protected bool _found;
    protected ICommandHandler? _handler;

    void Because() => _found = _providers.TryGetHandlerFor("command", out _handler);
- file: Source/DotNET/Arc.Core.Specs/Queries/ModelBound/for_ModelBoundQueryPerformer/when_performing/with_async_task_return_type.cs
  breaks: .ai/rules/specs.csharp.md:96
  edit: |-
    [Fact]
    void should_return_a_value()
    {
        _result.ShouldNotBeNull();
    }
- file: Source/JavaScript/Arc/queries/ReconnectPolicy.ts
  breaks: .ai/rules/typescript.md:15
  edit: export type BackoffStrategy = 'fixed' | 'linear' | 'exponential';
- file: Source/JavaScript/Arc/commands/CommandResults.ts
  breaks: .ai/rules/typescript.md:47
  edit: |-
    get responses(): any[] {
        return [...this._commandResultsPerCommand.values()].map(result => result.response);
    }
- file: Source/JavaScript/Arc.React/commands/CommandForm/fields/TextAreaField.tsx
  breaks: .ai/rules/typescript.md:110
  edit: |-
    const handleKeyDown = (e: React.KeyboardEvent<HTMLTextAreaElement>) => {
        if (e.key === 'Enter' && e.ctrlKey) {
            e.preventDefault();
            e.currentTarget.form?.requestSubmit();
        }
    };
- file: Source/JavaScript/Arc.React/commands/CommandForm/fields/DropdownField.tsx
  breaks: .ai/rules/code-quality.typescript.md:69
  edit: |-
    const [remoteOptions, setRemoteOptions] = React.useState(props.options);
    React.useEffect(() => {
        if (!props.optionsUrl) return;
        fetch(props.optionsUrl)
            .then(response => response.json())
            .then(setRemoteOptions);
    }, [props.optionsUrl]);
- file: Source/JavaScript/Arc.React/identity/RequireRole.tsx
  breaks: .ai/rules/code-quality.typescript.md:78
  edit: |-
    import { QueryErrorBoundary } from '../queries/QueryErrorBoundary';
    import { useDialog } from '../dialogs/useDialog';
- file: Source/JavaScript/Arc/queries/for_ServerSentEventQueryConnection/when_disconnecting/before_message_arrives.ts
  breaks: .ai/rules/specs.typescript.md:112
  edit: |-
    it('should close the event source', () => {
        expect((fakeEventSource['close'] as sinon.SinonStub).calledOnce).to.equal(true);
    });
