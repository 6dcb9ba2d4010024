"""Groups of words and phrases (up to three words) that the ranker counts. Each has one weight in weights.json.

A leading ^ matches only at the start of a sentence. Commas separate the entries.
"""

CUE_GROUPS = {
    "reason": (
        "because, since, due to, owing to, the reason, reason is, that's why, which is why, this is why, as it, "
        "as they, as this, as that, as we, as there, as these, as otherwise, given that, rationale, caused by, "
        "on account of"
    ),
    "consequence": (
        "so, therefore, thus, hence, which means, this means, that means, meaning, as a result, consequently, "
        "leads to, lead to, leading to, results in, result in, resulting in, causes, cause, causing, ends up, end up, "
        "which makes, making it, leaving, which would, which can, which could"
    ),
    "purpose": (
        "so that, in order to, to avoid, to prevent, to keep, to ensure, to make sure, avoids, prevents, avoiding, "
        "preventing, to guard, to protect, protects, guards against, to preserve, to reduce, to save, to stay, "
        "to work, to match, so we, so it, so the, so they, so a"
    ),
    "otherwise": (
        "otherwise, or else, without this, without it, without that, without the, if we, if we don't, if it were, "
        "were to, lest, or it will, or we, failing to, even if, even when, even though, unless"
    ),
    "would": "would, wouldn't, we'd, it'd, would be, would have, could, might",
    "obligation": (
        "^always, must, mustn't, has to, have to, need to, needs to, is required, are required, required for, "
        "required to, required by, is needed, are needed, needed for, needed to, necessary, requires, require, "
        "mandatory, essential, crucial"
    ),
    "prohibition": (
        "never, ^do not, ^don't, must not, should not, shouldn't, should never, ^avoid, not allowed, forbidden, "
        "we don't, we do not, we must, we can't, we cannot, don't want, do not want, not be"
    ),
    "inability": (
        "cannot, can't, can not, unable, impossible, no way, not possible, not supported, unsupported, "
        "doesn't support, does not support, don't support, do not support, not available, unavailable, doesn't work, "
        "does not work, lacks, has no, have no, there is no, there's no, won't, will not, incompatible"
    ),
    "negation": "not, no, doesn't, don't, isn't, aren't, nothing, neither, nor, none, without",
    "deliberate": (
        "deliberately, deliberate, intentionally, intentional, on purpose, by design, purposely, purposefully, "
        "we chose, decided, we prefer, we want, opted, trade-off, tradeoff, not worth, acceptable, good enough, "
        "conservative, conservatively, best-effort, best effort, explicitly, policy, convention, by convention"
    ),
    "alternative": (
        "instead of, rather than, instead, in favor of, in favour of, as opposed to, unlike, alternative, we tried, "
        "alternatively, alternatives, whereas, we could, prefer, preferred, better to, simpler, approach"
    ),
    "contrast": (
        "but, however, although, though, yet, despite, while, still, unfortunately, actually, really, regardless"
    ),
    "workaround": (
        "workaround, work around, works around, working around, hack, hacky, quirk, quirks, bug in, a bug, buggy, "
        "known issue, limitation, limitations, upstream, broken, until, for now, temporarily, temporary, pin, pinned, "
        "pinning, weird, odd, strange, surprising, surprisingly, subtle, tricky, gotcha, turns out, apparently, "
        "for some reason"
    ),
    "warning": (
        "note, nb, important, warning, caution, beware, careful, be aware, keep in mind, make sure, take care, "
        "remember, caveat, danger, dangerous, unsafe, not safe, critical, matters, load-bearing, invariant"
    ),
    "harm": (
        "crash, crashes, crashing, deadlock, deadlocks, hang, hangs, hanging, leak, leaks, leaking, leaked, corrupt, "
        "corrupts, corrupted, corruption, overflow, overflows, underflow, panic, panics, segfault, undefined behavior, "
        "undefined behaviour, ub, oom, use-after-free, infinite, forever, indefinitely, stale, lose, loses, lost, "
        "losing, clobber, clobbers, overwrite, overwrites, starve, exhaust, unbounded, dangling, stuck, truncated, "
        "truncates, recursion"
    ),
    "failure": (
        "fail, fails, failing, failure, failures, break, breaks, breaking, wrong, wrongly, incorrect, incorrectly, "
        "rejects, refuses, throws, raises, errors, spurious, spuriously, flaky, flakiness, unreliable, mismatch, "
        "conflict, conflicts, collide, confusing, misleading, unexpected, unexpectedly, accidentally, trigger, "
        "triggers, complains, warns"
    ),
    "silence": (
        "silently, silent, mask, masks, hide, hides, ignores, swallow, swallows, invisible, unnoticed, drops, strips"
    ),
    "concurrency": (
        "race, races, racy, racing, concurrent, concurrently, thread, threads, thread-safe, lock, locks, mutex, "
        "atomic, atomically, goroutine, in-flight, reentrant, re-entrant, asynchronously, synchronously, parallel, "
        "meanwhile"
    ),
    "ordering": (
        "before, after, order, ordering, first, last, earlier, later, already, too early, too late, up front, "
        "deferred, defer, lazily, lazy, eagerly, at this point, by then, not yet"
    ),
    "security": (
        "attacker, attack, attacks, malicious, untrusted, injection, inject, security, vulnerability, exploit, bypass, "
        "spoof, traversal, privilege, secret, secrets, credentials, sensitive, user-controlled, trusted, trust, escape"
    ),
    "cost": (
        "slow, slower, slowly, expensive, costly, cost, costs, cheap, cheaper, overhead, faster, performance, "
        "quadratic, hot path, latency, allocation, allocations, allocating, memory, speed, wasted, wasteful, heavy, "
        "startup, cpu"
    ),
    "platform": (
        "windows, macos, linux, freebsd, openbsd, netbsd, bsd, darwin, android, ios, posix, unix, musl, glibc, libc, "
        "wsl, arm, arm64, aarch64, x86, 32-bit, 64-bit, safari, chrome, chromium, firefox, browsers, browser, gcc, "
        "clang, msvc, mingw, compiler, compilers, kernel, jvm, jdk, cpython, pypy, platforms, platform, os, "
        "filesystem, filesystems, docker, github, ci, runner, runners, node, python, java, openssl, mysql, postgresql, "
        "postgres, sqlite, npm, shell"
    ),
    "outside": (
        "rfc, spec, specification, standard, protocol, pep, according to, per the, third-party, external, downstream, "
        "clients, servers, providers, library, libraries, in practice, in the wild, production, real-world, some"
    ),
    "compatibility": (
        "compatibility, compatible, backward, backwards, backwards-compatible, legacy, older, newer, old, versions, "
        "deprecated, historical, historically, breaking change, abi, prior to, as of, starting with, starting in"
    ),
    "coupling": (
        "in sync, keep, kept, must match, mirrors, mirror, same as, consistent with, relies on, rely on, relying on, "
        "depends on, depend on, assumes, assume, assumption, assuming, expects, guarantee, guarantees, guaranteed, "
        "contract, responsible for, responsibility, callers, caller, owns, ownership, source of truth"
    ),
    "safety": (
        "safe, safely, harmless, fine, okay, ok to, no need, enough, sufficient, suffices, idempotent, no-op, redundant"
    ),
    "exclusive": "only, always, every, any, exactly, at most, at least, alone, solely, entirely, even, itself",
    "possibility": (
        "can, may, can be, may be, may not, sometimes, rare, rarely, usually, often, typically, likely, possible"
    ),
    "condition": "when, if, whenever, once, as long as, in case, where",
    "we": "we, our, us, we're, we've, we'll",
    "should": "should, ought, recommended, recommend, please",
    "generic": "a, an",
    "copula": "is, are",
    # Signs of text that is about the change, the reader or an interface, not about the project.
    "this_change": (
        "this commit, this patch, this pr, this change, this pull request, this series, this fix, the fix, this adds, "
        "this fixes, this removes, this makes, this updates, these changes, this cl, this mr, this also, this moves, "
        "next commit, previous commit, subsequent commit, preceding commit, later commit, next patch, previous patch, "
        "follow-up, followup, in preparation, while at it, while here, subsequent commits, the next step, "
        "subsequent patch, subsequent patches, following commit, last commit, future commit, later patch, prepare for, "
        "preparatory"
    ),
    "change_verb": (
        "^add, ^adds, ^added, ^remove, ^removes, ^removed, ^update, ^updates, ^updated, ^fix, ^fixes, ^fixed, ^rename, "
        "^renamed, ^move, ^moved, ^refactor, ^refactored, ^introduce, ^introduces, ^implement, ^implements, "
        "^implemented, ^bump, ^bumps, ^upgrade, ^replace, ^replaced, ^replaces, ^convert, ^change, ^changed, ^changes, "
        "^extract, ^simplify, ^improve, ^improved, ^clean, ^cleanup, ^document, ^clarify, ^drop, ^switch, ^adjust, "
        "^extend, ^migrate, ^make, ^let's, ^teach, ^address, ^also, ^support, ^allow, ^expose, ^correct, ^restore, "
        "^split, ^reword, ^adapt, ^copy of, ^copied, ^port, ^ported, ^backport"
    ),
    "step_verb": (
        "^create, ^check, ^get, ^set, ^build, ^call, ^parse, ^find, ^compute, ^calculate, ^convert, ^read, ^write, "
        "^load, ^initialize, ^start, ^wait, ^send, ^run, ^try, ^handle, ^collect, ^iterate, ^now, ^then, ^first, "
        "^next, ^finally, ^return, ^generate, ^setup, ^register, ^store, ^apply, ^determine, ^look, ^process, "
        "^validate, ^insert, ^append"
    ),
    "interface": (
        "^returns, ^return, ^creates, ^gets, ^sets, ^checks, ^builds, ^converts, ^represents, ^whether, ^provides, "
        "^contains, ^defines, ^specifies, ^indicates, ^called, ^helper, ^optional, ^default, ^defaults, returns, "
        "the given, the specified, the provided, defaults to, by default, reports whether, true if, if true, if set, "
        "optional, parameter, argument, is used to, can be used, used to, allows you, lets you, this method, "
        "this function, this class"
    ),
    "test_step": (
        "^test, ^tests, ^verify, ^verifies, ^assert, ^ensure, ^ensures, ^simulate, ^simulates, ^mock, ^expect, "
        "^confirm, ^should, ^case, ^regression, ^cover, ^covers, ^exercise, ^reproduce, ^reproduces, verifies, "
        "asserts, test that, tests that, check that, verify that, regression test, regression tests, unit test, "
        "unit tests, test case, test cases, coverage, tested, this test, a test, add tests, tests for, tests pass"
    ),
    "test_talk": (
        "assert, asserts, asserting, asserted, assertion, assertions, sanity, vacuous, vacuously, stub, stubs, "
        "stubbed, stand-in, seeded, the test, exercise, exercises, exercised, exercising, fixture, mock, mocks, "
        "mocked, simulate, simulates, simulated, simulating"
    ),
    "history": (
        "previously, used to, no longer, before this, originally, formerly, until now, anymore, introduced in, "
        "was introduced, regression, regressed, since commit, currently, today, at the moment"
    ),
    "past": (
        "was, were, had, did, didn't, wasn't, weren't, been, caused, failed, broke, left, made, meant, led, became, ran"
    ),
    "now": "now, new, newly, unchanged, existing, also, as well",
    "personal": (
        "i, i'm, i've, i'd, i'll, my, me, thanks, thank, sorry, hopefully, maybe, perhaps, probably, i think, "
        "not sure, seems, noticed, reported, review, reviewer, feedback, suggested"
    ),
    "reader": "you, your, you'll, you're, you can, users can",
    "example": (
        "for example, example, examples, the following, as follows, below, above, like this, see, for more, refer to"
    ),
    "illustration": "e.g, such as, for instance, i.e, like",
    "todo": "todo, fixme, xxx, tbd, wip, in the future, eventually, someday",
    "tidying": (
        "typo, typos, cleanup, refactor, refactoring, readability, readable, consistency, unused, dead code, "
        "documentation, docs, comment, comments, docstring, wording, readme, changelog, formatting, lint, rename, "
        "renamed, no functional, no behavior change, helper, duplication, simplify, simplifies, simplifying, clearer, "
        "cleaner, superfluous, pointless, no change in, reorganize, consolidate, deduplicate, no longer needed, "
        "no longer used, in line with"
    ),
    "talk": (
        "^thanks, thanks for, thank you, kudos, shout-out, on behalf of, courtesy of, reported by, suggested by, "
        "spotted by, found by, ^found while, ^noticed while, ^noticed, ^inspired by, ^based on, ^supersedes, ^closes, "
        "let me know, happy to, feel free, not sure, don't know if, i wonder, i want, i'm unsure, thoughts, wdyt, "
        "ptal, lgtm, separate pr, another pr, future pr, follow-up pr, first pr, alternative pr, will rebase, "
        "once this is, review feedback, review comment, review comments, per review, as discussed, as requested, "
        "^hello, ^hi"
    ),
    "test_report": (
        "^verified, ^tested, ^confirmed, ^validated, ^reproduced, ^ran, ^testing done, tests pass, tests passed, "
        "tests still pass, test passes, test passing, suite passes, all green, passes locally, tested locally, "
        "verified locally, manually tested, manually verified, adds tests, added tests, add tests, adds a test, "
        "added a test, add a regression, adds a regression, added a regression, the new test, the new tests, "
        "without the fix, with the fix, no behavior change, no behaviour change, no functional change"
    ),
}
