"""Runs the real AWS CLI in forks of one loaded process, which spares most of a call's cost.

A request is a folder in which warm-aws.sh has left the environment and the arguments.
The reply is the exit status, and the output is left in the same folder.
"""

import gc
import io
import os
import sys
from contextlib import redirect_stdout
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import ForkingMixIn

from awscli.clidriver import create_clidriver, main

# The CLI loads its copy of botocore under this name. "awscli.botocore" would be a second one.
from botocore.loaders import JSONFileLoader, Loader

# Importing the CLI sets this.
DATA_PATH = os.environ["AWS_DATA_PATH"]

# Service models are large, and the same for every call.
JSONFileLoader.load_file = staticmethod(cache(JSONFileLoader().load_file))
Loader.list_available_services = staticmethod(cache(Loader().list_available_services))
for service in ("s3", "ec2", "autoscaling"):
    create_clidriver().session.create_client(
        service, region_name="eu-west-1", aws_access_key_id="-", aws_secret_access_key="-"
    )
# A skeleton sends nothing, and loads the modules that a call would.
for command in ("s3api head-object --bucket b --key k", "ec2 describe-instances", "autoscaling describe-tags"):
    sys.argv[1:] = f"{command} --generate-cli-skeleton input".split()
    with redirect_stdout(io.StringIO()):
        main()
# A collection in a fork would copy every page.
gc.disable()


class Call(BaseHTTPRequestHandler):
    def do_POST(self):
        os.chdir(self.rfile.read(int(self.headers["Content-Length"])))
        environment, arguments = (open(name).read().split("\0")[:-1] for name in ("environment", "arguments"))
        os.environ.clear()
        os.environ.update((entry.split("=", 1) for entry in environment), AWS_DATA_PATH=DATA_PATH)
        for stream, name in ((1, "stdout"), (2, "stderr")):
            os.dup2(os.open(name, os.O_WRONLY | os.O_CREAT, 0o600), stream)
        sys.argv[1:] = arguments
        try:
            status = main()
        except SystemExit as stop:
            status = stop.code
        sys.stdout.flush()
        sys.stderr.flush()
        self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n%d" % status)


class Server(ForkingMixIn, HTTPServer):
    request_queue_size = 32


server = Server(("127.0.0.1", 0), Call)
print(server.server_port, flush=True)
server.serve_forever()
