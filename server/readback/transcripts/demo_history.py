"""The story that `readback demo` tells: a week of made-up work on two projects."""

import random
import string
from datetime import datetime, time, timedelta
from pathlib import Path

from readback import periods
from readback.transcripts.made_up import MadeUpProject, MadeUpSession

HOURS_TODAY = 5
"""The latest sessions began within this many hours. Those before are on earlier days."""
_NO_DATABASE = """
    E   psycopg.OperationalError: connection refused: localhost port 5432
    FAILED tests/test_queue.py::test_enqueue - psycopg.OperationalError
    1 failed, 8 passed in 1.92s
    """


def write_history(store: Path, folder: Path) -> Path:
    """Makes the projects in `folder`, and returns the one with most history."""
    now = periods.local(periods.now())

    def on(days_ago: int, clock: str) -> datetime:
        return datetime.combine(now.date() - timedelta(days_ago), time.fromisoformat(clock))

    api, shop = (MadeUpProject(store, folder / name) for name in ("payments-api", "storefront"))
    _queue_webhooks(MadeUpSession(api, "Queue outgoing webhooks", on(6, "09:40")))
    _build_cart(MadeUpSession(shop, "Cart totals and discount codes", on(6, "13:15")))
    _sign_webhooks(MadeUpSession(api, "Sign webhook payloads", on(5, "10:20")))
    _load_test(MadeUpSession(api, "Load test the webhook worker", on(3, "14:05")))
    _leave_redis(MadeUpSession(api, "Webhooks lost in a failover", on(2, "09:10")))
    _count_cents(MadeUpSession(shop, "Cart total off by a cent", on(2, "14:30")))
    _dead_letters(MadeUpSession(api, "Dead letter table for webhooks", on(1, "10:00")))
    _check_addresses(MadeUpSession(shop, "Address validation at checkout", on(1, "15:10")))
    # On the hour, so that the commit's hash stays the same from one run to the next.
    hour, branch = now.replace(minute=0, second=0, microsecond=0), "fix/webhook-retry"
    _back_off(MadeUpSession(api, "Back off webhook retries", hour - timedelta(hours=4), branch))
    _show_shipping(MadeUpSession(shop, "Free shipping over 50", hour - timedelta(hours=2)))
    _cap_retries(MadeUpSession(api, "Cap the webhook retries", now - timedelta(minutes=50), branch))
    last = MadeUpSession(api, "Apply the ledger migration", now - timedelta(minutes=16))
    last.user("Apply the ledger migration")
    last.await_permission("sh scripts/migrate.sh --apply", now - timedelta(minutes=12))
    return api.folder


def _queue_webhooks(session: MadeUpSession) -> None:
    session.user(
        "Webhooks are sent inside the request and slow it down. Where should we queue them?"
    )
    session.claude("""
        There are two good places for the webhook queue:

        - **Redis**: fast, and already running for the cache. It can lose recent writes.
        - **Postgres**: slower, but a webhook is queued in the same transaction as its payment.

        Which do you prefer?""")
    session.user("Let's use Redis for the webhook queue, since we already run it.")
    session.write(
        "src/queue.py",
        """
        import json

        from src.connections import redis


        def enqueue(event):
            redis.lpush("webhooks", json.dumps(event))
        """,
    )
    session.write(
        "src/worker.py",
        """
        import time

        from src.delivery import post

        RETRY_SECONDS = 1


        def deliver(event):
            attempt = 0
            while not post(event):
                attempt += 1
                time.sleep(RETRY_SECONDS)
        """,
    )
    session.write("tests/conftest.py", 'DATABASE_URL = "postgresql://localhost:5432/test"')
    session.run("ruff check .", "All checks passed!")
    session.run("pytest", "6 passed in 0.84s")
    session.commit("Send webhooks from a Redis queue")
    session.claude("Webhooks now go through a Redis list, and a worker delivers them.")


def _build_cart(session: MadeUpSession) -> None:
    session.user("Add a cart total to the storefront, with percentage discount codes")
    session.write(
        "src/cart.ts",
        """
        export type Line = { price: number; quantity: number };

        export function total(lines: Line[], percentOff = 0): number {
          const sum = lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
          return sum * (1 - percentOff / 100);
        }
        """,
    )
    session.commit("Add cart totals with discount codes")
    session.claude("The cart now has a total, and a discount code takes a percentage off it.")
    session.user("Always run the linter before you commit")
    session.run("npm run lint", "No problems found.")
    session.run("npm test", "Tests: 9 passed, 9 total")
    session.claude("The linter and the tests both pass.")


def _sign_webhooks(session: MadeUpSession) -> None:
    session.user("Merchants need to know that a webhook is really from us. Sign the payloads.")
    session.write(
        "src/signing.py",
        """
        import hashlib
        import hmac


        def signature(key, timestamp, body):
            message = f"{timestamp}.".encode() + body
            return hmac.new(key, message, hashlib.sha256).hexdigest()
        """,
    )
    session.claude(
        "Payloads are now signed with HMAC-SHA256. The timestamp is part of the signed message "
        "so that a captured webhook cannot be replayed later."
    )
    session.user(f"Try it against the sandbox. The key is {_made_up_key('sk_' + 'live_', 24)}")
    session.run("python scripts/send_test.py", "200 OK, signature accepted")
    session.claude("The sandbox accepted the signature. That key is a live one, so rotate it.")
    session.user("Always run the linter before you commit")
    session.run("ruff check .", "All checks passed!")
    session.run("pytest", "8 passed in 0.91s")
    session.commit("Sign webhook payloads with HMAC-SHA256")
    session.claude("Committed.")


def _load_test(session: MadeUpSession) -> None:
    session.user("Load test the webhook worker. Can it keep up on a sale day?")
    session.run(
        "python scripts/load_test.py --events 20000",
        """
        sent        20000 events in 41.3 s
        throughput  484 events/s
        latency     p50 38 ms, p95 190 ms, p99 412 ms
        errors      0
        """,
    )
    session.claude("Yes. It delivers about four times the peak of the last sale, with no errors.")
    session.user(f"Post that to the tracking issue, with the token {_made_up_key('ghp' + '_', 36)}")
    session.run("gh issue comment 71 --body-file load.txt", "Commented on #71")
    session.claude("The results are on the tracking issue.")


def _leave_redis(session: MadeUpSession) -> None:
    session.user("Last night's Redis failover lost 31 queued webhooks. How did that happen?")
    session.run("redis-cli info replication", "role:master\nconnected_slaves:1")
    session.claude(
        "Redis replicates **after** it acknowledges a write, so the replica that took over had "
        "never seen those 31. No setting closes that gap entirely."
    )
    session.user("Let's use Postgres for the webhook queue instead of Redis. We can't lose any.")
    session.edit("src/queue.py", "import redis", "import database")
    session.edit(
        "src/queue.py",
        '    redis.lpush("webhooks", json.dumps(event))',
        '    """Runs in the payment\'s transaction, so both are stored or neither is."""\n'
        '    database.execute("INSERT INTO outbox (event) VALUES (%s)", [json.dumps(event)])',
    )
    session.run("pytest", _NO_DATABASE, fails=True)
    session.claude("The tests use port 5432, but compose publishes the test database on 5433.")
    session.edit("tests/conftest.py", "5432", "5433")
    session.run("pytest", "9 passed in 1.40s")
    session.run("ruff check .", "All checks passed!")
    session.commit("Move the webhook queue to a Postgres outbox")
    session.claude(
        "The queue is now a Postgres table, written in the same transaction as the payment."
    )


def _count_cents(session: MadeUpSession) -> None:
    session.user("Why is the cart total sometimes off by a cent?")
    session.run(
        "npm test",
        "FAIL src/cart.test.ts\nAssertionError: expected 53.972999 to equal 53.97",
        fails=True,
    )
    session.edit(
        "src/cart.ts",
        "  return sum * (1 - percentOff / 100);",
        "  const cents = Math.round(sum * 100);\n"
        "  return Math.round(cents * (1 - percentOff / 100)) / 100;",
    )
    session.run("npm test", "Tests: 10 passed, 10 total")
    session.claude("Discounts were applied to floats. The total is now rounded in whole cents.")
    session.user("Commit that. Remember to always run the linter before you commit")
    session.run("npm run lint", "No problems found.")
    session.commit("Round cart totals in whole cents")
    session.claude("Committed.")


def _dead_letters(session: MadeUpSession) -> None:
    session.user("Support needs a way to replay the webhooks that were never delivered")
    session.write(
        "src/dead_letters.py",
        """
        from src.connections import database
        from src.queue import enqueue


        def bury(event, reason):
            database.execute("INSERT INTO dead_letters VALUES (%s, %s)", [event, reason])


        def replay(merchant):
            for event in database.take("dead_letters", merchant=merchant):
                enqueue(event)
        """,
    )
    session.run("pytest", _NO_DATABASE, fails=True)
    session.claude("The test database is not running.")
    session.run("docker compose up -d db", "Container payments-db Started")
    session.run("pytest", "11 passed in 1.52s")
    session.run("ruff check .", "All checks passed!")
    session.commit("Keep undeliverable webhooks in a dead letter table")
    session.claude("Undeliverable webhooks now go to a dead letter table, and can be replayed.")


def _check_addresses(session: MadeUpSession) -> None:
    session.user("Validate the shipping address at checkout, starting with postcodes")
    session.write(
        "src/address.ts",
        r"""
        const POSTCODES: Record<string, RegExp> = { US: /^\d{5}$/, DE: /^\d{5}$/ };

        export function isValidPostcode(country: string, postcode: string): boolean {
          return POSTCODES[country]?.test(postcode.trim()) ?? true;
        }
        """,
    )
    session.run("npm test", "Tests: 13 passed, 13 total")
    session.claude("Checkout now checks US and German postcodes, and accepts all others.")
    session.user("Handle UK postcodes too, and show the error beside the field")
    session.plan(done=["Match UK postcodes"], to_do=["Show the error beside the field"])
    session.edit("src/address.ts", "DE: /^\\d{5}$/", "DE: /^\\d{5}$/, GB: /^\\w{2,4} ?\\d\\w\\w$/")
    session.interrupt()


def _back_off(session: MadeUpSession) -> None:
    session.user("Retries hammer a merchant that is down. Add exponential backoff.")
    session.claude(
        "I'll double the delay up to a minute, with jitter so that the retries of one outage "
        "don't all arrive at once."
    )
    session.edit(
        "src/worker.py",
        "RETRY_SECONDS = 1\n",
        "MAX_DELAY = 60\n\n\ndef delay(attempt):\n"
        "    return random.uniform(0, min(2**attempt, MAX_DELAY))\n",
    )
    session.edit("src/worker.py", "time.sleep(RETRY_SECONDS)", "time.sleep(delay(attempt))")
    session.run(
        "pytest", "NameError: name 'random' is not defined\n1 failed, 11 passed", fails=True
    )
    session.edit("src/worker.py", "import time", "import random\nimport time")
    session.run("pytest", "12 passed in 1.61s")
    session.claude("Retries now back off exponentially up to 60 s, and the tests pass.")
    session.user("Commit and open a PR")
    session.run("ruff check .", "All checks passed!")
    session.commit("Back off exponentially, up to 60 s")
    session.run("gh pr create --fill", "https://github.com/example/payments-api/pull/88")
    session.claude("The pull request is open.")


def _show_shipping(session: MadeUpSession) -> None:
    session.user("Make shipping free for orders over 50")
    session.write(
        "src/shipping.ts", "export const shipping = (total: number) => (total > 50 ? 0 : 4.9);"
    )
    session.run("npm test", "Tests: 15 passed, 15 total")
    session.edit("src/shipping.ts", "total > 50", "total >= 50")
    session.claude("Orders of 50 or more now ship free.")


def _cap_retries(session: MadeUpSession) -> None:
    session.user("Stop retrying after five tries")
    session.edit(
        "src/worker.py",
        "        attempt += 1\n",
        "        attempt += 1\n        if attempt == 5:\n"
        '            return bury(event, "gave up")\n',
    )
    session.edit("src/worker.py", "from src.del", "from src.dead_letters import bury\nfrom src.del")
    session.claude("A webhook now stops after five tries. Should the cap be configurable?")


def _made_up_key(prefix: str, length: int) -> str:
    """Built here, so that no scanner finds a key in the source."""
    return prefix + "".join(
        random.Random(prefix).choices(string.ascii_letters + string.digits, k=length)
    )
