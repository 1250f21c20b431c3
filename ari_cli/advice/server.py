"""An adviser behind an OpenAI-compatible server. The SDK retries rate limits, timeouts and server errors."""

import os

import openai
import pydantic

from ari_cli.advice.answers import Unusable
from ari_cli.advice.asking import Adviser, Reply
from ari_cli.artifacts.jsonl import Record
from ari_cli.support.errors import AriError

KEY = "OPENAI_API_KEY"
_RETRIES = 3
_LONGEST_MESSAGE = 300


class _Message(Record, frozen=True, extra="ignore"):
    content: str | None = None


class _Choice(Record, frozen=True, extra="ignore"):
    message: _Message
    finish_reason: str | None = None


class _Usage(Record, frozen=True, extra="ignore"):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Completion(Record, frozen=True, extra="ignore"):
    """The SDK builds its own result unchecked, from whatever the server sent."""

    choices: list[_Choice] = pydantic.Field(min_length=1)
    usage: _Usage | None = None


def server_adviser(model: str, url: str | None, timeout: float) -> Adviser:
    """With no `url`, the server is OPENAI_BASE_URL or else OpenAI's own, as for the SDK."""
    key = os.environ.get(KEY, "").strip()
    url = os.environ.get("OPENAI_BASE_URL") if url is None else url
    if url is not None and not _is_web_address(url):
        raise AriError("the server's URL is not valid; give --llm-url as in http://localhost:11434/v1")
    if not (key or url):
        raise AriError(f"{KEY} is not set; set it, or name a local server with --llm-url")
    if not (key.isascii() and key.isprintable()):
        raise AriError(f"{KEY} has a character that no key has; set it again")
    # The SDK insists on a key, and a local server ignores it.
    client = openai.OpenAI(api_key=key or "none", base_url=url, timeout=timeout, max_retries=_RETRIES)

    def without_key(text: str) -> str:
        return text.replace(key, "[key]") if key else text

    def ask(prompt: str) -> Reply:
        try:
            response = client.chat.completions.with_raw_response.create(
                model=model, messages=[{"role": "user", "content": prompt}]
            )
            completion = _Completion.model_validate_json(response.content)
        except openai.APITimeoutError:
            raise AriError(f"the server gave no answer in {timeout:g} seconds; raise --timeout") from None
        except openai.APIConnectionError:
            raise AriError("the server cannot be reached; check --llm-url, and that it runs") from None
        except openai.APIStatusError as error:
            said = " ".join(without_key(error.response.text).split())[:_LONGEST_MESSAGE]
            raise AriError(f"the server answered {error.status_code} ({said}); {_next_step(error)}") from None
        except pydantic.ValidationError:
            raise Unusable("the server's reply is no chat completion") from None
        choice, usage = completion.choices[0], completion.usage
        tokens = (usage.prompt_tokens, usage.completion_tokens) if usage else None
        return Reply(without_key(choice.message.content or ""), choice.finish_reason == "length", tokens)

    return ask


def _is_web_address(url: str) -> bool:
    try:
        pydantic.AnyHttpUrl(url)
    except pydantic.ValidationError:
        return False
    return url.isprintable() and "://" in url  # which pydantic would mend, and the SDK does not


def _next_step(error: openai.APIStatusError) -> str:
    if isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError):
        return f"check {KEY}"
    if isinstance(error, openai.NotFoundError):
        return "check --llm, and that --llm-url ends as the server's docs say, often in /v1"
    if isinstance(error, openai.RateLimitError | openai.InternalServerError):
        return "run again later"
    return "if the question is too long for the model, lower --budget"
