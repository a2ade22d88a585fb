"""Fails unless the migrations, run on an empty PostgreSQL, give the schema that the models describe."""

import os
import secrets
import subprocess
import sys

from testing.services import services


def main() -> int:
    with services() as running:
        env = os.environ | {
            "PMEMDASH_DATABASE_URL": running.database_url,
            "PMEMDASH_REDIS_URL": running.redis_url,
            "PMEMDASH_SECRET_KEY": secrets.token_urlsafe(48),
        }
        for arguments in (["upgrade", "head"], ["check"]):
            if status := subprocess.call([sys.executable, "-m", "alembic", *arguments], env=env):
                return status
    return 0


if __name__ == "__main__":
    sys.exit(main())
