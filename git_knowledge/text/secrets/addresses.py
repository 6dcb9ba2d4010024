"""Find addresses that must not be shared: credentialed, database and webhook URLs, and a deployment's hosts."""

import re
from collections.abc import Iterator

from git_knowledge.text.patterns import lazy_pattern
from git_knowledge.text.secrets.values import Secret, is_placeholder, is_random

_SCHEME = lazy_pattern(r"(?:jdbc:)?[a-z][a-z0-9+_]*\Z")
_AFTER_SCHEME = lazy_pattern(
    r"""://(?:(?P<user>[^\s:/"'`<>]{0,200}+)(?<!@):(?!\d+[/?])(?P<password>[^\s"'`<>]{1,200}?)@(?![^\s@"',]{0,99}+@)
    |(?P<login>[^\s:/@"'`<>]{1,200}+)@)?
    (?P<host>[\w.${}%-]*+)(?P<rest>(?>(?:(?!,?\w{2,12}://)[^\s"'`<>)\]|])*))""",
    re.VERBOSE,
)
_DATABASE = lazy_pattern(r"jdbc:|postgres|mysql|mariadb|mongodb|redis|amqp|mssql|sqlserver|oracle|clickhouse|neo4j")
_WEBHOOK = lazy_pattern(
    r"""(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks|webhook\.office\.com/\w+|office\.com/webhook
    |hooks\.zapier\.com/hooks|chat\.googleapis\.com/v1/spaces|maker\.ifttt\.com/trigger)/[\w/@-]{12}""",
    re.VERBOSE,
)
_SIGNED = lazy_pattern(r"[?&](?:sig|signature|x-amz-signature|x-goog-signature)=[\w%+/-]{16}")
_HARMLESS_HOST = lazy_pattern(
    r"""(?:^|[.-])(?:localhost|example|invalid|test$|your|(?:my|your)-?(?:company|domain|host|server))\b
    |^(?:127\.|0\.0\.0\.0|192\.0\.2\.|198\.51\.100\.|203\.0\.113\.|169\.254\.)|[${}%]|^\W*$
    |^(?:host|hostname|server|domain|foo|bar)(?:\.com)?$|docker\.internal$|^metadata\.google\.internal$
    |(?:^|\.)(?:github|githubusercontent|gitlab|pypi|pythonhosted|npmjs|w3|ietf|letsencrypt|openai|anthropic
    |googleapis)\.(?:com|org)$""",
    re.VERBOSE,
)
_STAGE = r"(?:internal|intranet|corp|staging|stage|stg|prod|production|preprod|prd|uat|qa)"
_DEPLOYMENT_HOST = lazy_pattern(
    rf"""(?:^|[.-]){_STAGE}\d*(?:[.-][\w-]+)*\.[\w-]+\.[a-z]+$|(?:^|[.-]){_STAGE}\d*[.-][\w.-]*(?:local|internal)$
    |[.-]{_STAGE}$|\.(?:lan|\w+\.local)$|^(?:api|app)[.-]dev\.\w+\.
    |^(?:10\.\d+|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d+\.\d+$
    |\.(?:rds|elb|cache|execute-api)\.(?:[\w-]+\.)?amazonaws\.com$
    |\.(?:run\.app|ngrok(?:-free)?\.(?:io|app)|supabase\.co|mongodb\.net|database\.windows\.net)$""",
    re.VERBOSE,
)
_DOCUMENT = lazy_pattern(
    r"^(?:docs?|wiki|jira|confluence|bugs|issues)[.-]|/(?:docs?|wiki|issues?|browse|pull|merge_requests|specs?)(?:/|$)"
)
_HOST_ENDING = lazy_pattern(r"\.(?:com|net|org|io|cloud|corp|lan|local|internal)\b")
_DOTTED_NAME = lazy_pattern(r"(?<![\w.%/-])(?<!import )(?<!package )[a-z0-9-]++(?>(?:\.[a-z0-9-]++)+)(?![\w(]|\.\w)")
# Without a scheme, `scala.reflect.internal` is a package and `settings.prod.py` a file, so a host must look like one.
_BARE_HOST = lazy_pattern(
    r"""(?!(?:com|org|io|net|javax?|jdk|sun|androidx?|kotlinx?|scala|okhttp3)\.)
    (?:.*\.(?:com|net|org|io|cloud|corp|lan|cluster\.local)
    |(?=.*\.internal$)(?:.*\..*\.|.*-|db|api|prod|staging|vault|redis).*)""",
    re.VERBOSE,
)
_LONGEST_HOST = 253


def find(text: str, lowered: str) -> Iterator[Secret]:
    """Find the secret URLs and host names in a text."""
    if "://" in text:
        yield from _urls(text, lowered)
    if _HOST_ENDING.search(text):
        yield from _bare_hosts(text)


def is_harmless_address(address: str) -> bool:
    """Tell whether a URL or host is local, an example, a well-known public service or a link to a document."""
    location = address.lower().split("://", 1)[-1]
    host = re.split(r"[:/?#]", location.rpartition("@")[2], maxsplit=1)[0]
    return bool(host == "[" or _HARMLESS_HOST.search(host) or _DOCUMENT.search(location))


def _urls(text: str, lowered: str) -> Iterator[Secret]:
    for url in _AFTER_SCHEME.finditer(text):
        scheme = _SCHEME.search(lowered, max(url.start() - 30, 0), url.start())
        if scheme and (kind := _kind_of_url(scheme[0], url)):
            yield scheme.start(), url.start() + len(url[0].rstrip(".,;:!?*\\")), kind


def _kind_of_url(scheme: str, url: re.Match[str]) -> str | None:
    is_database = _DATABASE.match(scheme)
    host = url["host"].lower().rstrip(".")
    if _has_credentials(url, host):
        return "database URL" if is_database else "credentialed URL"
    location = host + url["rest"].lower()
    if _WEBHOOK.search(location):
        return "webhook URL"
    if _SIGNED.search(location):
        return "credentialed URL"
    if len(host) > _LONGEST_HOST or _HARMLESS_HOST.search(host):
        return None
    # A host of one plain word, as in `redis://redis:6379`, is a container beside the program.
    if is_database and not host.isalpha():
        return "database URL"
    if _DEPLOYMENT_HOST.search(host) and not _DOCUMENT.search(location):
        return "deployment URL"
    return None


def _has_credentials(url: re.Match[str], host: str) -> bool:
    user, password = url["login"] or url["user"] or "", url["password"] or ""
    if password in ("password", "secret", "pass") and user in ("admin", "root"):
        return not _HARMLESS_HOST.search(host)
    return not is_placeholder(password) or is_random(user)


def _bare_hosts(text: str) -> Iterator[Secret]:
    for name in _DOTTED_NAME.finditer(text):
        host = name[0]
        if len(host) > _LONGEST_HOST or not _BARE_HOST.fullmatch(host):
            continue
        is_email = text.endswith("@", 0, name.start()) and text.startswith((">", "/"), name.end())
        if _DEPLOYMENT_HOST.search(host) and not is_harmless_address(host) and not is_email:
            yield name.start(), name.end(), "deployment host"
