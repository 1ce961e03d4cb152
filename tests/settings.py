"""The product's own settings, kept away from any real installation."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith("CROWDSURVEY_") and name != "CROWDSURVEY_SHARED":
        del os.environ[name]
for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL"):
    os.environ.pop(name, None)
os.environ["CROWDSURVEY_HOME"] = tempfile.mkdtemp(prefix="crowdsurvey-test-")
atexit.register(shutil.rmtree, os.environ["CROWDSURVEY_HOME"], ignore_errors=True)
if os.environ.get("TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = os.environ["TEST_DATABASE_URL"]

from crowdsurvey.settings import *  # noqa: E402, F403
from crowdsurvey.settings import DATABASES, HOME  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads lock it as they do in service.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
# Tests in this process run the sweep's tasks in line; tests/live has the real workers.
CELERY_TASK_ALWAYS_EAGER = CELERY_TASK_EAGER_PROPAGATES = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
