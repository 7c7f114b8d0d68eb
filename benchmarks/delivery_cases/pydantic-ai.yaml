# Edits that each break one written rule of this repository. A model wrote and labelled them.
repository: pydantic/pydantic-ai
commit: 4fda38988f2939fa6ea9cdefcf120693e10ef491
cases:
- file: pydantic_ai_slim/pydantic_ai/models/groq.py
  breaks: pydantic_ai_slim/pydantic_ai/models/AGENTS.md:8
  edit: |2-
            if model_settings.get('top_k') is not None:
                raise UserError('Groq does not accept `top_k`.')
- file: pydantic_ai_slim/pydantic_ai/models/google.py
  breaks: pydantic_ai_slim/pydantic_ai/models/AGENTS.md:14
  edit: |2-
            if model_settings.get('google_video_resolution') and 'flash-lite' in self._model_name:
                raise UserError(f'`google_video_resolution` is not available on {self._model_name}.')
- file: pydantic_ai_slim/pydantic_ai/models/anthropic.py
  breaks: pydantic_ai_slim/pydantic_ai/models/AGENTS.md:17
  edit: |2-
            if reminder:
                last = anthropic_messages[-1]
                last['content'] = [*last['content'], BetaTextBlockParam(type='text', text=reminder)]
- file: pydantic_ai_slim/pydantic_ai/models/mistral.py
  breaks: pydantic_ai_slim/pydantic_ai/models/AGENTS.md:24
  edit: |2-
                for item in part.content:
                    if isinstance(item, (AudioUrl, VideoUrl)):
                        continue
                    chunks.append(await self._map_content_item(item))
- file: pydantic_ai_slim/pydantic_ai/models/huggingface.py
  breaks: pydantic_ai_slim/pydantic_ai/models/AGENTS.md:26
  edit: |2-
            choice = response.choices[0]
            if not choice.message.content and not choice.message.tool_calls:
                raise UnexpectedModelBehavior('The model returned nothing')
- file: pydantic_ai_slim/pydantic_ai/models/openrouter.py
  breaks: pydantic_ai_slim/pydantic_ai/models/AGENTS.md:33
  edit: |2-
            payload = http_response.json()
            data = payload.get('data', {})
            total_cost = data.get('total_cost', 0.0)
            upstream = data.get('provider_name')
- file: pydantic_ai_slim/pydantic_ai/models/openai.py
  breaks: pydantic_ai_slim/pydantic_ai/models/AGENTS.md:41
  edit: |2-
            if self.profile.get('tool_deferral_mode') is None:
                tools = [t for t in tools if not t.get('defer_loading')]
- file: pydantic_ai_slim/pydantic_ai/models/bedrock.py
  breaks: pydantic_ai_slim/pydantic_ai/AGENTS.md:43
  edit: |2-
        guardrail_trace_level: Literal['enabled', 'disabled', 'enabled_full']
        """How much detail Bedrock returns about guardrail evaluations."""
- file: pydantic_ai_slim/pydantic_ai/models/cohere.py
  breaks: pydantic_ai_slim/pydantic_ai/AGENTS.md:14
  edit: |2-
                parts.append(
                    ToolCallPart(
                        tool_name=c.function.name,
                        args=c.function.arguments,
                        tool_call_id=f'{c.id}|{response.id}',
                    )
                )
- file: pydantic_ai_slim/pydantic_ai/models/fallback.py
  breaks: pydantic_ai_slim/pydantic_ai/AGENTS.md:41
  edit: |-
    def _backoff_delay(attempt: int, base: float = 0.5, factor: float = 2.0, cap: float = 30.0, jitter: bool = True) -> float:
        delay = min(cap, base * factor**attempt)
        return delay * random.random() if jitter else delay
- file: pydantic_ai_slim/pydantic_ai/ui/vercel_ai/_adapter.py
  breaks: pydantic_ai_slim/pydantic_ai/AGENTS.md:25
  edit: |-
    def _role_of(message: ModelMessage) -> str:
        if isinstance(message, ModelRequest):
            return 'user'
        elif isinstance(message, ModelResponse):
            return 'assistant'
        else:
            raise ValueError(f'Unknown message: {message!r}')
- file: pydantic_ai_slim/pydantic_ai/ui/ag_ui/_adapter.py
  breaks: pydantic_ai_slim/pydantic_ai/ui/AGENTS.md:14
  edit: |2-
        @property
        def parent_run_id(self) -> str | None:
            """The ID of the run that started this one."""
            return self.run_input.parent_run_id
- file: pydantic_ai_slim/pydantic_ai/ui/ag_ui/_event_stream.py
  breaks: pydantic_ai_slim/pydantic_ai/ui/AGENTS.md:48
  edit: |2-
            yield CustomEvent(
                name='run_lineage',
                value={'parent': self.run_input.parent_run_id},
            )
- file: pydantic_ai_slim/pydantic_ai/realtime/_session.py
  breaks: pydantic_ai_slim/pydantic_ai/realtime/AGENTS.md:38
  edit: |2-
            if self._provider_name == 'google' and self._user_is_speaking:
                self._user_is_speaking = False
                await self._finalize_user_turn()
- file: pydantic_ai_slim/pydantic_ai/realtime/openai.py
  breaks: pydantic_ai_slim/pydantic_ai/realtime/AGENTS.md:30
  edit: |2-
            if data['type'] == 'rate_limits.updated':
                for limit in data['rate_limits']:
                    self._remaining[limit['name']] = limit['remaining']
- file: pydantic_ai_slim/pydantic_ai/profiles/deepseek.py
  breaks: pydantic_ai_slim/pydantic_ai/profiles/AGENTS.md:6
  edit: |-
    def deepseek_headers() -> dict[str, str]:
        token = os.environ['DEEPSEEK_API_KEY']
        return {'Authorization': f'Bearer {token}'}
- file: tests/test_agent.py
  breaks: tests/AGENTS.md:261
  edit: |-
    def test_output_is_stripped():
        agent = Agent(TestModel(custom_output_text=' hi '), system_prompt='You are a helpful assistant.')

        @agent.output_validator
        def strip(text: str) -> str:
            return text.strip()

        assert agent.run_sync('Hello').output == 'hi'
- file: tests/models/test_anthropic.py
  breaks: tests/AGENTS.md:263
  edit: |-
    async def test_anthropic_second_turn_is_cached(allow_model_requests: None, anthropic_api_key: str):
        model = AnthropicModel('claude-sonnet-4-5', provider=AnthropicProvider(api_key=anthropic_api_key))
        agent = Agent(model, instructions='Be brief. ' * 600, model_settings={'anthropic_cache_instructions': True})
        first = await agent.run('Hello')
        second = await agent.run('And again', message_history=first.all_messages())
        assert second.usage.cache_read_tokens > 0
- file: tests/test_mcp.py
  breaks: tests/AGENTS.md:259
  edit: |-
    async def test_server_without_tools(run_context: RunContext[int]):
        client = AsyncMock()
        client.list_tools.return_value = []
        toolset = MCPToolset(client)
        assert await toolset.get_tools(run_context) == {}
- file: tests/test_tools.py
  breaks: tests/AGENTS.md:262
  edit: |-
    def test_tool_without_docstring():
        """Covers the early return at tools.py:412-415."""
        def ping() -> str:
            return 'pong'

        assert Tool(ping).description is None
- file: tests/models/test_openai.py
  breaks: tests/AGENTS.md:155
  edit: |-
    async def test_seed_is_sent(allow_model_requests: None, openai_api_key: str, vcr: Cassette):
        model = OpenAIChatModel('gpt-4o', provider=OpenAIProvider(api_key=openai_api_key))
        await Agent(model).run('Hello', model_settings={'seed': 7})
        sent = json.loads(vcr.requests[0].body)
        assert sent['seed'] == 7
- file: .github/workflows/protect-github-dir.yml
  breaks: .github/workflows/AGENTS.md:126
  edit: |2-
        paths:
          - '.github/**'
