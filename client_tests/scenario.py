"""One run of a client, and what reached the model in it."""

from client_tests.isolation import run_client
from client_tests.json_values import text_of
from client_tests.recording import write_recording
from client_tests.standin.server import serving

# A client shows the model either the skill's description or its path.
SIGNS_OF_THE_SKILL = ("Use this project", "memobank/SKILL.md")


class Scenario:
    """A client in its scratch project. `recording` is the file for its hook payloads, or None."""

    def __init__(self, client, recording):
        self._client = client
        self._project = client.project
        self._recording = recording

    def install(self, *flags):
        self._project.call("memobank install", self._client.install_name, *flags)

    def play(self, steps, subagent_steps=(), start_in="."):
        """Run the client once, and give the `Transcript`. `steps` is the script, with each step named."""
        project = self._project
        log = project.folder / "client.log"
        with serving(list(steps.values()), subagent_steps, project.folder / "requests.jsonl") as standin:
            launch = self._client.prepare(standin.url)
            run_client(
                self._client.program,
                launch.arguments,
                cwd=project.root / start_in,
                environment=project.environment | launch.environment,
                log=log,
            )

        sent = len(standin.main.requests)
        expected = len(steps) + 1
        assert sent >= expected, f"the client stopped after {sent} of {expected} requests; see {log}"
        if self._recording:
            write_recording(self._recording, project)
        return Transcript(list(steps), standin.main.requests, standin.subagent.requests)


class Transcript:
    """The requests that a client sent to the model. Each holds the model's whole context at that time."""

    def __init__(self, step_names, requests, subagent_requests):
        self._step_names = step_names
        self.requests = requests
        self.subagent_requests = subagent_requests
        self.first_context = text_of(requests[0])
        self.last_context = text_of(requests[-1])

    def context_before(self, step):
        position = self._step_names.index(step)
        return text_of(self.requests[position])

    def context_after(self, step):
        position = self._step_names.index(step)
        return text_of(self.requests[position + 1])

    def copies_added(self, step, text):
        """How many copies of the text that step added to the model's context."""
        return self.context_after(step).count(text) - self.context_before(step).count(text)

    def contexts_after_finishing(self):
        """The context of each request that came after the model had first said that it was done."""
        first_extra = len(self._step_names) + 1
        return [text_of(request) for request in self.requests[first_extra:]]

    def shows_the_skill(self):
        return any(sign in self.last_context for sign in SIGNS_OF_THE_SKILL)
