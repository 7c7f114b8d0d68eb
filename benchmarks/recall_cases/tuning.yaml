# The cases on which the thresholds were chosen. A model wrote and labelled them.
- {wants: cors, prompt: "Our web app in the browser can't get at the session id header, is that CORS?"}
- {wants: redirect, prompt: "GitHub login complains that the redirect URI doesn't match"}
- {wants: sdkdocs, prompt: "Please fix the wording in docs/python-sdk/fastmcp-client.mdx by hand"}
- {wants: release, prompt: "Let's cut a release and get it onto PyPI today"}
- {wants: order, prompt: "In which order does middleware run? I want my error handler to catch everything."}
- {wants: redis, prompt: "queued background tasks disappear whenever we restart the workers"}
- {wants: image, prompt: "How do I return a picture from my tool so the model can actually see it"}
- {wants: otel, prompt: "I set up OpenTelemetry but the collector shows no spans at all. Could you have a look at main.py and tell me what is wrong?"}
- {wants: uvx, prompt: "Claude Desktop won't start our server on my Mac, works fine from the terminal"}
- {wants: deprec, prompt: "Remove the old public parameter, or do we have to deprecate it first?"}
- {wants: aud, prompt: "Azure login works but then the token is refused because of its audience"}
- {wants: a38, prompt: "why is caplog empty in this test even though we log a warning"}
- {wants: a76, prompt: "Every time I start the client it opens the browser for OAuth again. Annoying."}
- {wants: a20, prompt: "Use elicitation to ask for a nested address object"}
- {wants: zhmirror, prompt: "安装依赖特别慢，有没有办法加速"}
- {wants: zhupload, prompt: "用户上传一个很大的文件之后，服务的内存就爆了"}
- {wants: zhretry, prompt: "给支付工具加上重试"}
- wants: scope
  error: |
    + Exception Group Traceback (most recent call last):
    |   File "anyio/_backends/_asyncio.py", line 680, in __aexit__
    |   File "fastmcp/client/client.py", line 402, in _disconnect
    | RuntimeError: Attempted to exit cancel scope in a different task than it was entered in
- wants: ctx
  error: |
    File "concurrent/futures/thread.py", line 58, in run
    File "fastmcp/server/dependencies.py", line 40, in get_context
    RuntimeError: No active context found.
- {wants: stdout, error: "ERROR Failed to parse JSONRPC message from server\nInvalid JSON: expected value at line 1 column 1 [input_value='starting up']"}
- {wants: fernet, error: "File \"key_value/wrappers/encryption.py\", line 61, in decrypt\n    raise InvalidToken\ncryptography.fernet.InvalidToken"}
- {wants: accept, error: '{"jsonrpc":"2.0","id":"server-error","error":{"code":-32600,"message":"Not Acceptable: Client must accept both application/json and text/event-stream"}}'}
- {wants: winpath, error: "ERROR at teardown of test_disk\nE PermissionError: [WinError 32] The process cannot access the file because it is being used by another process: 'C:\\Temp\\pytest-3\\cache.db'"}
- {wants: gbk, error: "UnicodeDecodeError: 'charmap' codec can't decode byte 0x9d in position 1204: character maps to <undefined>"}
- {wants: nullable, error: "fastmcp.exceptions.ToolError: Output validation error: None is not of type 'string'"}
- {wants: kwargs, error: "Traceback (most recent call last):\n  File \"s.py\", line 4, in <module>\nValueError: Functions with **kwargs are not supported as tools"}
- {prompt: "run the tests again"}
- {prompt: "Add type hints to the functions in this module"}
- {prompt: "Explain how the client and the server are laid out in this repository"}
- {prompt: "Create a tool that returns the weather for a city"}
- {prompt: "Move the token parsing into its own function and add a docstring"}
- {prompt: "Open a branch for the Discord work"}
- {prompt: "Delete the temp folder I made yesterday in examples"}
- {prompt: "Sort the list of providers in the docs alphabetically"}
- {prompt: "Review my changes. Look for missing error handling, unclear names, and anything that would break on an empty list. Then run the tests and tell me the result."}
- {prompt: "The event page on our website needs the new date"}
- {prompt: "Make the default timeout of the HTTP client configurable"}
- {prompt: "write a prompt that asks the model for a short poem"}
- {prompt: "thanks, that works"}
- {prompt: "把日志级别改成调试，然后重新运行测试"}
- {prompt: "这个模块是做什么的？给我讲讲"}
- {prompt: "写一个查询数据库用户表的工具"}
- {error: "TypeError: Client.__init__() got an unexpected keyword argument 'retries'"}
- {error: "AttributeError: 'NoneType' object has no attribute 'session'"}
- {error: "bash: line 1: rg: command not found"}
- {error: "File \"fastmcp/server/auth/oauth_proxy/proxy.py\", line 80, in exchange_refresh_token\n    token = self._tokens[client_id]\nKeyError: 'abc'"}
- {error: "ValueError: I/O operation on closed file."}
- {error: "FAILED tests/server/middleware/test_rate_limiting.py::test_global_client_bucket - assert 3 == 4\n1 failed in 0.2s"}
- {error: "error: failed to push some refs to 'origin'\nhint: Updates were rejected because the tip of your current branch is behind"}
- {error: "json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)"}
- {error: "OSError: [Errno 28] No space left on device"}
- {error: "error[invalid-argument-type]: Argument to function `run` is incorrect\nExpected `str`, found `None`"}
