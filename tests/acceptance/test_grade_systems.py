"""What a setup installs: on this machine's toolchains, in a Debian system, or in an image."""

import http.server
import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import uuid
from pathlib import Path

import pytest

from driver import BINARY, Homeroom
from grading import Course, autograder, call, toml, write_files
from hosting import grade
from samples import zip_of

pytestmark = pytest.mark.overlay

SCORE = 'echo "{\\"score\\": $n}" > /autograder/results/results.json'


@pytest.fixture
def debian(homeroom):
    homeroom.use_debian()


def scores(results):
    return [each["score"] for each in results.values()]


def test_a_setup_that_fails_keeps_nothing(course):
    course.spec(toml({"stdout": "1"}, setup="echo no such package; false"))
    assert "no such package" in course.homeroom.fails("prepare", "spec")
    assert not list(course.folder.rglob("prepared/*"))


def test_a_setup_that_partly_failed_is_named_first(course):
    course.spec(toml({"stdout": "1"}, setup="ls /no/such/package\ntrue"))
    course.homeroom.run("prepare", "spec", code=1)
    course.grade({"ann.py": "print(1)", "bob.py": "print(2)"})
    assert "likely cause" in (first := course.run["warnings"][0]) and "/no/such" in first


def test_a_solution_that_fails_names_the_part_of_the_setup_that_failed(course):
    spec = toml({"stdout": "1"}, setup="ls /no/such/package\ntrue", solution="right")
    course.spec(spec, **{"right/main.py": "import absent"})
    assert "after this failed: ls /no/such" in course.homeroom.fails("prepare", "spec")


def test_files_that_a_setup_makes_are_in_the_working_folder(course):
    course.spec(toml({"stdout": "1"}, setup="mkdir lib && echo 'x = 1' > lib/made.py"))
    assert course.grade_one("from lib.made import x; print(x)")["score"] == 1


def test_each_submission_may_write_in_what_a_setup_made(course):
    course.spec(toml({"stdout": "[]"}, setup="mkdir node_modules"))
    code = "import os; print(os.listdir('node_modules')); os.mkdir('node_modules/.cache')"
    work = {"ann.py": code, "bob.py": code + "#"}
    assert scores(course.grade(work, "--jobs", 1)) == [1, 1]


def test_a_setup_has_real_packages_users_and_services(course, debian):
    setup = """set -e
test "$PWD" = / && test -f /autograder/harness.py
mkdir -p /tmp/p/DEBIAN /tmp/p/etc/init.d && cd /tmp/p
printf 'Package: counter\\nVersion: 1\\nArchitecture: all\\n' > DEBIAN/control
printf '#!/bin/sh\\nadduser --system counter\\necho 7 > /etc/count\\n' > DEBIAN/postinst
printf '#!/bin/sh\\nsetsid runuser -u counter -- python3 -m http.server 80 -d /etc &\\n' > etc/init.d/counter
sed -i s/80/8080/ etc/init.d/counter
chmod 755 DEBIAN/postinst etc/init.d/counter
dpkg-deb -b . /tmp/counter.deb && apt-get install -y /tmp/counter.deb
echo 20 > /autograder/source/built; chmod 600 /autograder/source/built"""
    marker = uuid.uuid4().hex
    script = f"""service counter start; setsid sh -c 'sleep 999; : {marker}' &
n=$(($(curl -s --retry 9 --retry-connrefused --retry-delay 1 localhost:8080/count) + $(cat source/built)))
runuser -u counter -- cat source/built && exit
echo 9 | tee /etc/count source/built; {SCORE}"""
    spec = autograder(course, script, **{"setup.sh": setup})
    assert scores(course.grade({"ann.py": "", "bob.py": ""}, "--jobs", 1, **spec)) == [27, 27]
    assert not os.path.exists("/etc/count")
    assert subprocess.run(["pgrep", "-f", marker]).returncode == 1


def test_classrooms_libraries_are_not_taken_from_this_machine(course, debian):
    step = {"name": "t", "setup": "pip3 install ipython", "run": "python3 -c 'import IPython'"}
    course.spec(**{"autograding.json": json.dumps({"tests": [step]})})
    write_files(course.folder, {"class/ann.py": ""})
    assert "prepare" in course.homeroom.fails("grade", "spec", "class")


def test_libraries_that_classrooms_own_script_installs_need_a_system(course, debian):
    step = {"name": "t", "setup": "./tests/setup", "run": "python3 -c 'import IPython'"}
    files = {".github/classroom/autograding.json": json.dumps({"tests": [step]})}
    course.spec(**files, **{"tests/setup": "#!/bin/bash -e\npip install ipython"})
    assert "prepare" in course.refuses()


def test_root_in_a_system_reaches_nothing_outside(course, debian):
    course.homeroom.env["GITHUB_TOKEN"] = "a-secret"
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = [
            f": < /dev/tcp/127.0.0.1/{server.getsockname()[1]}",
            f"ls {course.folder}",
            "ls /system /proc/1/root/",
            "ls /proc/1/root/",
            "cat /proc/1/fd/3",
            "env | grep a-secret",
            "touch /homeroom/x",
            "mount -t tmpfs none /opt",
            "unshare -U true",
            "chroot / true",
            "mknod /tmp/disk b 8 0",
            "echo 1 > /proc/sys/user/max_user_namespaces",
            "grep -E '^ *0 +0 ' /proc/self/uid_map",
        ]
        script = "".join(f'({each}) && done+=" {at}"\n' for at, each in enumerate(attempts))
        script += (
            """echo "{\\"score\\": 1, \\"output\\": \\"$(id -u)$done\\"}" > results/results.json"""
        )
        result = course.grade_one("", **autograder(course, script, **{"setup.sh": "true"}))
    assert result["output"] == "0"


def test_a_toml_that_uses_apt_gets_a_system_with_ubuntus_names(course, debian):
    setup = "apt-get install -y python3.10"
    course.spec(toml({"stdout": "3"}, language="shell", run="sh {entry}", setup=setup))
    assert "homeroom prepare" in course.refuses()
    assert "stands in for python3.10" in course.homeroom.run("prepare", "spec").stderr
    assert course.grade_one("python3.10 -c 'print(3)'", name="ann.py")["score"] == 1


def image_archive(folder):
    """This machine's shell and nothing else, as `podman save` would give it."""
    programs = [shutil.which(name) for name in ("bash", "sh", "rm", "cat", "mkdir", "stat")]
    listed = subprocess.check_output(["ldd", *programs], text=True).split()
    root = write_files(folder / "root", {"opt/own/greet": "#!/bin/bash\necho hello"})
    (root / "opt/own/greet").chmod(0o755)
    for path in [*programs, *(word for word in listed if word.startswith("/lib"))]:
        target = root / path.lstrip("/").removeprefix("usr/")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, target)
    script = """umoci init --layout oci && umoci new --image oci:v
umoci insert --rootless --image oci:v root / && umoci config --image oci:v --config.env PATH=/bin:/opt/own
tar -cf image.tar -C oci ."""
    subprocess.run(["sh", "-ec", script], cwd=folder, check=True)


def test_an_image_takes_the_place_of_the_system(course):
    image_archive(course.folder)
    tests = [{"stdout": "hello"}]
    course.spec(toml(*tests, language="shell", run="bash {entry}", image="../image.tar"))
    assert course.grade_one("greet; test ! -e /usr/bin/python3", name="ann.sh")["score"] == 1
    spec = autograder(course, f"greet && n=5; {SCORE}")
    assert scores(course.grade({}, "--image", "image.tar", **spec)) == [5]
    assert "neither a file" in course.homeroom.fails("prepare", "spec", "--image", "absent.tar")
    listed = course.homeroom.json("environments")["environments"]
    assert sorted(each["kind"] for each in listed) == ["setup", "system"]
    assert course.homeroom.json("environments", "--remove-unused")["removed"] == []
    course.homeroom.run("environments", "--remove-unused", "--days", 0)
    assert not [*course.folder.rglob("prepared/*"), *course.folder.rglob("images/*")]


def test_specs_with_one_setup_share_it(course):
    for expected in ("1", "2"):
        course.spec(toml({"stdout": expected}, setup="touch made")).grade_one("")
    assert len(course.homeroom.json("environments")["environments"]) == 1


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can make another user a range of ids")
@pytest.mark.parametrize("has_range", [True, False])
def test_an_ordinary_user_needs_a_range_of_ids(has_range):
    with tempfile.TemporaryDirectory() as name:
        folder, homeroom = Path(name), Homeroom(name)
        image_archive(folder)
        run = """#!/bin/sh
exec unshare -m sh -c 'mount --bind ids /etc/subuid; mount --bind ids /etc/subgid
exec setpriv --reuid daemon --regid daemon --clear-groups ./homeroom "$@"' sh "$@" """
        write_files(folder, {"run": run, "ids": "daemon:900000:65536\n" * has_range})
        shutil.copy(BINARY, folder)
        shutil.chown(folder, "daemon")
        homeroom.program = folder / "run"
        homeroom.program.chmod(0o755)
        course = Course(homeroom)
        spec = toml({"stdout": "0"}, language="shell", run="bash {entry}", image="../image.tar")
        course.spec(spec)
        if not has_range:
            assert "usermod --add-subuids" in course.refuses()
            return
        assert course.grade_one("echo $UID", name="ann.sh")["score"] == 1
        assert len(homeroom.json("environments", "--remove-unused", "--days", 0)["removed"]) == 2
        assert not [*folder.rglob("rootfs")]


@pytest.fixture
def mirror(tmp_path):
    """Serves a library, and a wheel in an index."""
    wheel = {
        "tiny.py": "x = 4",
        "tiny-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n",
        "tiny-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
        "tiny-1.0.dist-info/RECORD": "",
    }
    files = {"lib.jar": "3", "tiny/tiny-1.0-py3-none-any.whl": zip_of(wheel)}
    folder = write_files(tmp_path / "mirror", files)

    class Handler(http.server.SimpleHTTPRequestHandler):
        def __init__(self, *given):
            super().__init__(*given, directory=folder)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_what_the_solution_downloads_is_kept_and_nothing_that_it_built(course, mirror):
    course.homeroom.env["PIP_INDEX_URL"] = f"http://{mirror}"
    script = f"""mvn() {{ mkdir -p ~/.m2/repository/{{lib,own}} source/target; cd ~/.m2/repository
  [ -f lib/lib.jar ] || python3 -c 'import urllib.request as r; r.urlretrieve("http://{mirror}/lib.jar", "lib/lib.jar")'
  cp /autograder/submission/* own/ && cp own/* /autograder/source/target; touch own/maven-metadata-local.xml; }}
mvn; pip install --target /tmp/t tiny
n=$(cat lib/lib.jar own/*.py /autograder/source/target/* /tmp/t/tiny.py | tr -cd 0-9); {SCORE}"""
    spec = autograder(course, script)
    write_files(course.folder, {"solution/lab.py": "1"})
    assert (
        course.homeroom.json("prepare", spec["spec"], "--solution", "solution")["solution_score"]
        == 3114
    )
    assert scores(course.grade({"ann.py": "2", "empty/README": ""}, **spec)) == [3224, 34]


def test_prepare_fails_if_the_solution_earns_nothing(course):
    write_files(course.folder, {"solution/lab.py": ""})
    course.spec(toml(call("f()", "1")))
    assert "solution fails" in course.homeroom.fails("prepare", "spec", "--solution", "solution")


@pytest.mark.parametrize("is_listed", [True, False])
def test_a_worker_prepares_an_upload_and_reaches_only_listed_mirrors(serve, mirror, is_listed):
    fetch = f"""import socket, urllib.request
assert socket.socket().connect_ex(("127.0.0.1", {mirror.split(":")[1]}))
urllib.request.urlretrieve("http://{mirror}/lib.jar", "lib.jar")
print("It has arrived")"""
    files = {"homeroom.toml": toml({"stdout": "3"}, setup=f"python3 -c '{fetch}'")}
    server = serve(PACKAGE_MIRRORS=mirror if is_listed else "")
    api = server.http(server.token)
    run = grade(api, files, {"ann.py": "print(open('lib.jar').read())"})
    if not is_listed:
        assert "not public" in run["error"]["message"]
        return
    review = api.get(f"/runs/{run['run_id']}/review")
    assert review["submissions"][0]["score"] == 1 and "It has arrived" in review["setup_log"]


def gradle_template(course, script):
    step = {"name": "t", "run": "cd . && gradle test", "points": 1}
    files = {
        ".github/classroom/autograding.json": json.dumps({"tests": [step]}),
        "gradlew": f"#!/bin/sh\n{script}",
        "gradle/wrapper/gradle-wrapper.jar": b"PK\0",
        "gradle/wrapper/gradle-wrapper.properties": "distributionUrl=gradle-8.8-bin.zip",
    }
    course.spec(**files)


def test_the_templates_wrapper_stands_in_for_githubs_gradle(course):
    gradle_template(course, 'test "$1" = test && grep -r right src')
    work = {"ann/Lab.java": "right", "bob/Lab.java": "wrong", "bob/gradlew": "true"}
    assert scores(course.grade(work)) == [1, 0]


def test_a_download_may_be_larger_than_a_tests_output(course):
    fetch = "mkdir -p ~/.gradle/wrapper/dists; cd ~/.gradle/wrapper/dists\n"
    gradle_template(course, fetch + "test -f ok || { truncate -s 99M zip && rm zip && touch ok; }")
    write_files(course.folder, {"solution/Lab.java": ""})
    assert course.homeroom.json("prepare", "spec", "--solution", "solution")["solution_score"] == 1


def test_a_spec_that_needs_a_newer_java_grades_nobody(course):
    gradle_template(course, "echo 'invalid source release: 21'; false")
    write_files(course.folder, {"class/ann/Lab.java": ""})
    assert "newer Java" in course.homeroom.fails("prepare", "spec")
    assert "newer Java" in course.homeroom.fails("grade", "spec", "class")
