"""Real repositories in a temporary folder, and small images to keep in them."""

import os
import subprocess

from storyshot import png
from storyshot.baselines import Description, Digests, open_store
from storyshot.baselines.git.publishing import publish
from storyshot.baselines.git.remote import IMAGES_REF
from storyshot.config import load_config
from tests.support.results import LINUX, picture

A, B, C = "light/button--a", "light/button--b", "dark/card--c"


def image(label, **description):
    return Description(renderer=LINUX, **description).attach(png.encode(picture(label=label, size=(160, 64))))


def name_of(data):
    return f"{Digests.of(data, 'image').file}.png"


def snapshot(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Folder:
    def __init__(self, path):
        self.path = path

    def git(self, *arguments, env=None):
        done = subprocess.run(
            ["git", *map(str, arguments)],
            cwd=self.path,
            env=os.environ | (env or {}),
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if done.returncode:
            raise RuntimeError(done.stdout + done.stderr)
        return done.stdout.strip()


class Clone(Folder):
    def store(self, **options):
        return open_store(load_config(self.path / "storyshot.yaml"), **options)

    def commit(self, env=None):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Change", env=env)

    def accept(self, changes, env=None):
        self.store().write(changes)
        self.commit(env)

    def share(self, changes, branch="main", env=None):
        """Accept, commit, and push both the images and the branch."""
        self.accept(changes, env)
        publish(self.store())
        self.git("push", "origin", f"HEAD:refs/heads/{branch}")

    def images(self):
        store = self.store()
        store.fetch(store.stems())
        return {stem: store.read(stem).image for stem in store.stems()}


class Remote(Folder):
    @classmethod
    def create(cls, path, *options):
        path.mkdir()
        remote = cls(path)
        remote.git("init", "--bare", *options)
        remote.git("config", "uploadpack.allowFilter", "true")
        return remote

    def clone(self, name, *options):
        path = self.path.parent / name
        self.git("clone", *options, self.path.as_uri(), path)
        if not (path / "storyshot.yaml").exists():
            (path / "storyshot.yaml").write_text("images: git\n")
        return Clone(path)

    def images(self):
        if not self.git("for-each-ref", IMAGES_REF):
            return set()
        paths = self.git("ls-tree", "-r", "--name-only", IMAGES_REF).splitlines()
        return {path.rpartition("/")[2] for path in paths}

    def refuse_pushes(self):
        """Returns the hook that refuses them."""
        hook = self.path / "hooks" / "pre-receive"
        hook.write_bytes(b"#!/bin/sh\necho Permission denied >&2\nexit 1\n")
        hook.chmod(0o755)
        return hook
