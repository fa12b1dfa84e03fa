"""The shipped Caddy and nginx files, run on loopback with a certificate of our own."""

import subprocess
from contextlib import contextmanager

from tests.deploy.programs import DEPLOY, edited, listening, program
from tests.processes import free_port

PREFIXES = {"root": "/", "sub-path": "/games/dixit/"}

# Nothing may be fetched, installed or opened to the network.
_CADDY_AT_HOME = """
	admin off
	auto_https off
	skip_install_trust
	ocsp_stapling off
	default_bind 127.0.0.1
"""

_NGINX_AT_HOME = """
daemon off;
master_process off;
pid nginx.pid;
error_log stderr;
events {}
http {
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    include site.conf;
}
"""


def make_certificate(folder):
    """Gives the folder, which then holds fullchain.pem and privkey.pem."""
    key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem"
    name = "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    command = f"req -x509 -days 2 {key} {name} -out fullchain.pem".split()
    subprocess.run([program("openssl"), *command], cwd=folder, check=True, capture_output=True)
    return folder


@contextmanager
def caddy(layout, nodes, certificate, folder, mistakes=()):
    port, keys = free_port(), f"{certificate}/fullchain.pem {certificate}/privkey.pem"
    changes = {"\n{\n": "\n{" + _CADDY_AT_HOME, ".com} {\n": f".com}} {{\n\ttls {keys}\n"}
    shipped = (DEPLOY / "caddy" / f"{layout}.Caddyfile").read_text()
    (folder / "Caddyfile").write_text(edited(shipped, changes | dict(mistakes)))
    variables = {"HOME": str(folder), "SITE": f"https://127.0.0.1:{port}", "NODES": " ".join(nodes)}
    with listening([program("caddy"), "run"], port, folder / "log", cwd=folder, env=variables):
        yield f"https://127.0.0.1:{port}{PREFIXES[layout]}"


@contextmanager
def nginx(layout, nodes, certificate, folder, mistakes=()):
    port = free_port()
    changes = {
        "server 127.0.0.1:8000;": " ".join(f"server {node};" for node in nodes),
        "listen 80;": f"listen 127.0.0.1:{free_port()};",
        "listen 443 ": f"listen 127.0.0.1:{port} ",
        "listen [::]": "# listen [::]",
        "/etc/letsencrypt/live/dixit.example.com": str(certificate),
    }
    shipped = (DEPLOY / "nginx" / f"{layout}.conf").read_text()
    (folder / "site.conf").write_text(edited(shipped, changes | dict(mistakes)))
    (folder / "nginx.conf").write_text(_NGINX_AT_HOME)
    command = [program("nginx"), "-e", "stderr", "-p", folder, "-c", "nginx.conf"]
    with listening(command, port, folder / "log"):
        yield f"https://127.0.0.1:{port}{PREFIXES[layout]}"


DROPPING_UPGRADE = {
    caddy: {"lb_try_duration 5s": "header_up -Upgrade"},
    nginx: {"proxy_set_header Upgrade $http_upgrade;": ""},
}
