"""Noticing that the user has said "remember that ...". The agent words the entry: the hook saves nothing."""

import re

QUOTED = r"(?s)```.*?```|`[^`\n]*`|(?m:^[ \t]*(?:>|#|//)[^\n]*)"
SENTENCE = r"[^\n]+?(?:[.?!](?=\s)|[。？！]|(?=\n)|$)"  # noqa: RUF001
FOR_TEAM = r"for (?:(?:the|our|my) (?:whole |entire )?team|everyone)"
LEAD_IN = r"and|also|oh|ok|okay|now|just|always|please|pls|btw|(?:can|could|would) you|i want you to"
IN_ENGLISH = (
    r"(?i)(?:^[-*\s]*|[,;:] )"
    rf"(?:(?:{LEAD_IN}|{FOR_TEAM})[, ]+)*"
    rf"remember(?: this)?(?:,? {FOR_TEAM}| in (?:the )?team memory)?"
    r"(?: ?[:,]|,? that\b(?! (?:time|day) (?:when|we|i|you)\b)| (?:we|i) (?:always|never|use|prefer)\b)"
)
IN_CHINESE = (
    r"(?:^|[，；：,;:])\s*(?:另外|还有|以后|请|麻烦|你|一定|要|务必|(?:帮|替|给|为)(?:我们?|团队|大家))*"  # noqa: RUF001
    r"(?:记住|记一下|记下来|记着|记得(?=[：:]))(?!了|密码|我?(?:功能|按钮|选项|复选框))"  # noqa: RUF001
)
QUESTION = r"(?:[?？]|[吗没么][。！]?)\s*$"  # noqa: RUF001
POLITE_QUESTION = r"(?i)\b(?:please|could you|would you) remember|好吗|可以吗"
# Only as a part of the order. Elsewhere in the sentence, it may be "keep it out of team memory".
NAMES_THE_TEAM = (
    rf"(?i)remember(?: this)?(?:,? {FOR_TEAM}| in (?:the )?team memory)"
    rf"|(?<!not ){FOR_TEAM}[,:]? (?:please )?remember|[,(] ?{FOR_TEAM}\W*$"
    r"|(?<!不要|不用)(?<![别不])(?:帮|替|给|为)(?:团队|大家)记|记(?:住|一下|下来)[到在]团队记忆"
)
ASK = (
    "The user asks you to remember something. Save it with the tool memory_save, as a fact if it is one line"
)


def request_to_save(prompt: str) -> str:
    """What to tell the agent. It is empty unless the prompt asks to remember something."""
    if "remember" not in prompt.lower() and "记" not in prompt:
        return ""
    for sentence in re.findall(SENTENCE, re.sub(QUOTED, " ", prompt)):
        is_order = re.search(IN_ENGLISH, sentence) or re.search(IN_CHINESE, sentence)
        if is_order and (not re.search(QUESTION, sentence) or re.search(POLITE_QUESTION, sentence)):
            if re.search(NAMES_THE_TEAM, sentence):
                return f'{ASK}, with scope "team".'
            return f'{ASK}, with scope "personal", unless they have said that it is for the team.'
    return ""
