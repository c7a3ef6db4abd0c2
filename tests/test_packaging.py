import shutil
import subprocess
import sys
import zipfile


def test_the_wheel_holds_every_source_and_resource(pytestconfig, tmp_path):
    source = tmp_path / "source"
    shutil.copytree(
        pytestconfig.rootpath,
        source,
        ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build"),
    )
    folders = [source / name for name in ("engine", "gui", "resources")]
    files = [*source.glob("*.py"), *(f for folder in folders for f in folder.rglob("*") if f.is_file())]
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info" not in name}
    assert packed == {f"aphascope/{file.relative_to(source).as_posix()}" for file in files}
