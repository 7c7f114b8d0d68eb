# Edits that each break one written rule of this repository. A model wrote and labelled them.
repository: stacklok/toolhive
commit: e25de16cf9720b13cf0b400c861a2f6840e2763c
cases:
- file: cmd/thv-operator/controllers/mcpregistry_controller.go
  breaks: .claude/rules/operator.md:78
  edit: "for attempt := 0; attempt < 3; attempt++ {\n\tif err = r.Get(ctx, key, deployment); err == nil {\n\t\t\
    break\n\t}\n\ttime.Sleep(2 * time.Second)\n}"
- file: cmd/thv-operator/controllers/mcpserverentry_controller.go
  breaks: .claude/rules/operator.md:82
  edit: "if _, err := url.ParseRequestURI(entry.Spec.RemoteURL); err != nil {\n\treturn ctrl.Result{}, fmt.Errorf(\"\
    cannot parse remote URL %q: %w\", entry.Spec.RemoteURL, err)\n}"
- file: cmd/thv-operator/controllers/embeddingserver_controller.go
  breaks: .claude/rules/operator.md:157
  edit: "cm := &corev1.ConfigMap{\n\tObjectMeta: metav1.ObjectMeta{Name: embedding.Name + \"-model\", Namespace:\
    \ embedding.Namespace},\n\tData:       map[string]string{\"model\": embedding.Spec.Model},\n}\nif err := r.Create(ctx,\
    \ cm); err != nil && !errors.IsAlreadyExists(err) {\n\treturn ctrl.Result{}, err\n}"
- file: cmd/thv-operator/controllers/toolconfig_controller.go
  breaks: .claude/rules/operator.md:224
  edit: "var proxies mcpv1beta1.MCPRemoteProxyList\nif err := r.List(ctx, &proxies, client.InNamespace(toolConfig.Namespace));\
    \ err != nil {\n\treturn nil, fmt.Errorf(\"failed to list remote proxies: %w\", err)\n}\nfor _, p := range proxies.Items\
    \ {\n\tif p.Spec.ToolConfigRef != nil && p.Spec.ToolConfigRef.Name == toolConfig.Name {\n\t\tnames = append(names,\
    \ p.Name)\n\t}\n}"
- file: cmd/thv-operator/api/v1beta1/mcpremoteproxy_types.go
  breaks: .claude/rules/operator.md:347
  edit: |-
    // IdleTimeoutSeconds is how long an unused upstream connection stays open.
    // +kubebuilder:default=90
    // +optional
    IdleTimeoutSeconds int32 `json:"idleTimeoutSeconds,omitempty"`
- file: cmd/thv-operator/controllers/mcpgroup_controller.go
  breaks: .claude/rules/operator.md:389
  edit: "if mcpGroup.Labels == nil {\n\tmcpGroup.Labels = map[string]string{}\n}\nmcpGroup.Labels[\"app.kubernetes.io/managed-by\"\
    ] = \"toolhive-operator\"\nif err := r.Update(ctx, mcpGroup); err != nil {\n\treturn ctrl.Result{}, err\n}"
- file: cmd/thv-operator/api/v1beta1/embeddingserver_types.go
  breaks: .claude/rules/operator.md:314
  edit: |-
    // NodeSelector restricts the embedding pods to nodes with these labels.
    // +optional
    NodeSelector map[string]string `json:"nodeSelector,omitempty"`
- file: pkg/vmcp/health/checker.go
  breaks: .claude/rules/go-style.md:32
  edit: "func (h *healthChecker) watch(target *vmcp.BackendTarget, every time.Duration) {\n\tgo func() {\n\t\tfor\
    \ range time.Tick(every) {\n\t\t\tif _, err := h.CheckHealth(context.Background(), target); err != nil {\n\t\
    \t\t\tslog.Warn(\"backend check failed\", \"backend\", target.WorkloadName, \"error\", err)\n\t\t\t}\n\t\t}\n\
    \t}()\n}"
- file: pkg/vmcp/composer/workflow_engine.go
  breaks: .claude/rules/go-style.md:81
  edit: "func withDefaults(params, defaults map[string]any) map[string]any {\n\tfor name, value := range defaults\
    \ {\n\t\tif _, ok := params[name]; !ok {\n\t\t\tparams[name] = value\n\t\t}\n\t}\n\treturn params\n}"
- file: pkg/vmcp/client/modern.go
  breaks: .claude/rules/go-style.md:124
  edit: "if resp.StatusCode == http.StatusServiceUnavailable {\n\tresp.Body.Close()\n\treturn fmt.Errorf(\"backend\
    \ unavailable: %s\", resp.Status)\n}"
- file: pkg/vmcp/session/factory.go
  breaks: .claude/rules/go-style.md:188
  edit: slog.Info("session created", "session_id", sessID, "backends", len(backends))
- file: pkg/vmcp/server/call_gate.go
  breaks: .claude/rules/go-style.md:206
  edit: "func writeBusy(w http.ResponseWriter, id jsonrpc2.ID) error {\n\tw.Header().Set(\"Content-Type\", \"application/json\"\
    )\n\tw.WriteHeader(http.StatusTooManyRequests)\n\tresp := &jsonrpc2.Response{ID: id, Error: jsonrpc2.NewError(-32000,\
    \ \"server busy\")}\n\treturn json.NewEncoder(w).Encode(resp)\n}"
- file: pkg/vmcp/server/server.go
  breaks: .claude/rules/vmcp-anti-patterns.md:13
  edit: "type tenantKey struct{}\n\nfunc withTenant(next http.Handler) http.Handler {\n\treturn http.HandlerFunc(func(w\
    \ http.ResponseWriter, r *http.Request) {\n\t\tctx := context.WithValue(r.Context(), tenantKey{}, r.Header.Get(\"\
    X-Tenant\"))\n\t\tnext.ServeHTTP(w, r.WithContext(ctx))\n\t})\n}"
- file: pkg/vmcp/aggregator/conflict_resolver.go
  breaks: .claude/rules/vmcp-anti-patterns.md:55
  edit: "type toolFilter struct {\n\texcludeAll bool\n}\n\nfunc newToolFilter(cfg *config.Config) *toolFilter {\n\
    \treturn &toolFilter{excludeAll: cfg.Aggregation != nil && cfg.Aggregation.ExcludeAllTools}\n}"
- file: pkg/vmcp/types.go
  breaks: .claude/rules/vmcp-anti-patterns.md:85
  edit: "\tmu sync.RWMutex\n}\n\n// SetHealthStatus records the result of the latest check.\nfunc (b *Backend) SetHealthStatus(status\
    \ BackendHealthStatus) {\n\tb.mu.Lock()\n\tdefer b.mu.Unlock()\n\tb.HealthStatus = status\n}"
- file: pkg/vmcp/server/sessionmanager/session_manager.go
  breaks: .claude/rules/security.md:12
  edit: "for _, b := range backends {\n\tmetadata[\"vmcp.backend.url.\"+b.ID] = b.BaseURL\n}\nif _, err := sm.storage.Update(ctx,\
    \ sessionID, metadata); err != nil {\n\treturn fmt.Errorf(\"failed to save session: %w\", err)\n}"
- file: cmd/thv-operator/controllers/mcpserver_controller.go
  breaks: .claude/rules/security.md:42
  edit: "toolsURL := fmt.Sprintf(\"http://%s:%d/mcp\", mcpPod.Status.PodIP, m.Spec.MCPPort)\nbody := strings.NewReader(`{\"\
    jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/list\"}`)\nreq, err := http.NewRequestWithContext(ctx, http.MethodPost,\
    \ toolsURL, body)\nif err != nil {\n\treturn err\n}\nresp, err := http.DefaultClient.Do(req)"
- file: cmd/thv/app/group.go
  breaks: .claude/rules/cli-commands.md:30
  edit: "var groupShowOutput string\n\nfunc init() {\n\tgroupShowCmd.Flags().StringVarP(&groupShowOutput, \"output\"\
    , \"o\", \"text\", \"Print as text or json\")\n\tgroupCmd.AddCommand(groupShowCmd)\n}"
- file: test/e2e/audit_middleware_e2e_test.go
  breaks: .claude/rules/testing.md:91
  edit: |-
    collector := &http.Server{Addr: "127.0.0.1:18089", Handler: mux, ReadHeaderTimeout: time.Second}
    go func() { _ = collector.ListenAndServe() }()
    DeferCleanup(collector.Close)
- file: test/e2e/api_groups_test.go
  breaks: .claude/rules/testing.md:124
  edit: "var wg sync.WaitGroup\nfor i := 0; i < 5; i++ {\n\twg.Add(1)\n\tgo func() {\n\t\tdefer GinkgoRecover()\n\
    \t\tdefer wg.Done()\n\t\tExpect(listGroups(apiServer)).ToNot(BeEmpty())\n\t}()\n}\nwg.Wait()"
