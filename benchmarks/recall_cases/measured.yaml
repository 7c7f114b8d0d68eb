# Written by a model before the matching was, and never used to tune it. `wants` names the entry that fits.
- {wants: jwks, prompt: "Okta rotated the signing keys this morning and now our server rejects perfectly valid tokens. Can you look into it?"}
- {wants: nginx, prompt: "since we put nginx in front, the SSE events only show up once the request is finished"}
- {wants: refresh, prompt: "People who sign in with Google get logged out every hour. I think we never get a refresh token?"}
- {wants: nav, prompt: "I added a page about icons to the docs but it doesn't appear in the sidebar"}
- {wants: cacheuser, prompt: "A customer saw somebody else's results after we turned on response caching. Find out why."}
- {wants: ratelimit, prompt: "Make rate limiting apply to each client separately, one of them is eating the whole quota"}
- {wants: env, prompt: "my API key is exported in zsh but the stdio server says it's not set"}
- {wants: sticky, prompt: "We scaled to three pods and now about two thirds of the calls fail"}
- {wants: snapshot, prompt: "The schema changed on purpose, so please regenerate the inline snapshots"}
- {wants: zhpool, prompt: "线上工具调用经常超时，看起来是数据库连接不够用了，帮我查一下"}
- {wants: zhzone, prompt: "为什么定时任务总是晚八个小时才跑？"}
- wants: loop
  error: |
    ============ test session starts ============
    platform linux -- Python 3.12.4, pytest-8.3.2, pluggy-1.5.0
    plugins: anyio-4.4.0, timeout-2.3.1, xdist-3.6.1, inline-snapshot-0.12
    tests/client/test_roots.py ..F
        async def test_roots_change(client):
    >       await client.set_roots(["file:///tmp"])
    tests/client/test_roots.py:41: in test_roots_change
    /usr/lib/python3.12/asyncio/base_events.py:795: in call_soon
        self._check_closed()
    E   RuntimeError: Event loop is closed
    ======== 1 failed, 2 passed in 0.84s ========
- wants: port
  error: |
    INFO:     Started server process [4121]
    INFO:     Waiting for application startup.
    INFO:     Application startup complete.
    ERROR:    [Errno 98] error while attempting to bind on address ('127.0.0.1', 8000): address already in use
    INFO:     Waiting for application shutdown.
- wants: lock
  error: |
    Using CPython 3.12.4
    Resolved 187 packages in 1.2s
    error: The lockfile at `uv.lock` needs to be updated, but `--locked` was provided. To update the lockfile, run `uv lock`.
- wants: schema
  error: |
    Traceback (most recent call last):
      File "/app/server.py", line 18, in <module>
        @mcp.tool
      File "/app/.venv/lib/python3.12/site-packages/fastmcp/tools/function_tool.py", line 140, in from_function
        parsed = ParsedFunction.from_function(fn)
      File "/app/.venv/lib/python3.12/site-packages/pydantic/_internal/_generate_schema.py", line 513, in _unknown_type_schema
        raise PydanticSchemaGenerationError(
    pydantic.errors.PydanticSchemaGenerationError: Unable to generate pydantic-core schema for <class 'sqlalchemy.orm.session.Session'>. Set `arbitrary_types_allowed=True` in the model_config to ignore this error or implement `__get_pydantic_core_schema__` on your type to fully support it.
- wants: taskgroup
  error: |
    ERROR:    Exception in ASGI application
    Traceback (most recent call last):
      File "uvicorn/protocols/http/h11_impl.py", line 403, in run_asgi
      File "starlette/middleware/errors.py", line 165, in __call__
      File "starlette/routing.py", line 460, in handle
      File "mcp/server/streamable_http_manager.py", line 137, in handle_request
    RuntimeError: Task group is not initialized. Make sure to use run().
- wants: circular
  error: |
    ImportError while loading conftest '/src/tests/conftest.py'.
    tests/conftest.py:9: in <module>
        from fastmcp import FastMCP
    fastmcp/server/sampling.py:6: in <module>
        from fastmcp.server.context import Context
    E   ImportError: cannot import name 'Context' from partially initialized module 'fastmcp.server.context' (most likely due to a circular import)
- wants: cert
  error: |
    Traceback (most recent call last):
      File "httpx/_transports/default.py", line 101, in map_httpcore_exceptions
        yield
    The above exception was the direct cause of the following exception:
    httpx.ConnectError: [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: unable to get local issuer certificate (_ssl.c:1000)
- wants: refs
  error: |
    Loading petstore.yaml
      File "fastmcp/utilities/json_schema.py", line 88, in resolve
        return {k: resolve(v) for k, v in node.items()}
      [Previous line repeated 987 more times]
    RecursionError: maximum recursion depth exceeded while calling a Python object
- wants: timeout
  error: |
    tests/server/test_proxy.py::test_big_listing
    +++++++++++++ Timeout +++++++++++++
    ~~~~~ Stack of AnyIO worker thread (1403) ~~~~~
    FAILED tests/server/test_proxy.py::test_big_listing - Failed: Timeout >5.0s
    1 failed, 212 passed in 31.02s
- {prompt: "Rename the helper in cli/run.py to something clearer and update its callers"}
- {prompt: "ok, go ahead and commit that"}
- {prompt: "Add a provider for Okta, modelled on the existing ones"}
- {prompt: "What does the server do when a client sends a request?"}
- {prompt: "Write a test for the loop that parses the port out of the URL"}
- {prompt: "Fix the typo in the error message of the Google provider"}
- {prompt: "Could you summarise what changed on this branch since Monday? Keep it short, I have to paste it into the team chat."}
- {prompt: "The logo in the README is too large on mobile, make the image smaller"}
- {prompt: "Split context.py into two files, one for state and one for logging, without changing behaviour"}
- {prompt: "帮我把这个函数的注释翻译成英文"}
- {prompt: "给文件列表工具加一个按名称排序的参数"}
- error: |
    tests/tools/test_tool.py::test_title FAILED
        def test_title():
    >       assert tool.title == "Add numbers"
    E       AssertionError: assert None == 'Add numbers'
    1 failed, 88 passed in 2.10s
- error: |
    Traceback (most recent call last):
      File "/app/server.py", line 3, in <module>
        import pandas as pd
    ModuleNotFoundError: No module named 'pandas'
- error: "fatal: pathspec 'docs/servers/icon.mdx' did not match any files"
- error: |
    fastmcp/server/http.py:12:8: F401 [*] `json` imported but unused
    Found 1 error.
    [*] 1 fixable with the `--fix` option.
- error: |
    Traceback (most recent call last):
      File "fastmcp/server/middleware/caching.py", line 212, in on_call_tool
        cached = await self._cache.get(key=key)
      File "fastmcp/server/context.py", line 90, in session
    RuntimeError: dictionary changed size during iteration
- error: "PermissionError: [Errno 13] Permission denied: '/etc/fastmcp/config.json'"
- error: |
    ImportError while importing test module 'tests/test_new.py'.
    E   ImportError: cannot import name 'ToolBox' from 'fastmcp.tools'
- error: |
    curl: (7) Failed to connect to localhost port 8000 after 0 ms: Connection refused
- error: |
    pydantic_core._pydantic_core.ValidationError: 1 validation error for call[add]
    b
      Missing required argument [type=missing_argument, input_value={'a': 1}, input_type=dict]
