"""Makes a catalog's page call a second server in every way that a story can."""

from tests.support.catalogs import plant

WAYS = {"fetch", "image", "socket"}


def call_out(catalog, url, folders=("a",)):
    script = f"""
        for (const folder of {list(folders)}) {{
          const url = `{url}${{folder}}/`;
          new WebSocket(url.replace("http", "ws") + "socket");
          fetch(url + "fetch", {{ mode: "no-cors" }}).catch(() => {{}});
          new Image().src = url + "image";
        }}"""
    plant(catalog, script)


def calls(server, folder="a"):
    """The ways in which the server was reached."""
    return {url.rpartition("/")[2] for url, _ in server.requests if f"/{folder}/" in url}
