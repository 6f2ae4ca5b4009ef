import os
import sys

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "citesift.settings")
application = get_wsgi_application()
# After each query a thread waits this long for a busy one, such as an export. A decision makes thirty.
sys.setswitchinterval(0.0005)
