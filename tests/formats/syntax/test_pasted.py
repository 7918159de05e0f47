"""Commands and manifests that were copied from a terminal or from a page."""

import pytest

from sizing.formats.masking import masked_text
from sizing.formats.source import Source
from tests.checking.helpers import checked, checked_all, checked_folder
from tests.core.helpers import cases, codes, finding
from tests.formats.helpers import changed_lines, edited, job_in, kubeflow

OPTIONS = ("--deploy-mode cluster", "--executor-memory 6g", "--num-executors 7")
SECRET = "--conf spark.hadoop.fs.s3a.secret.key=hunter22"
MANIFEST = kubeflow(
    "sparkConf: {spark.hadoop.fs.s3a.secret.key: hunter22}",
    "executor:",
    "  memory: 6g",
    "  instances: 7",
)
PROPERTIES = "spark.executor.memory 6g\nspark.executor.instances 7\nspark.a.password hunter22\n"
LOG = "25/01/31 02:00:01 WARN Utils: it's `odd` (really\nWARNING: \"more\n"


def command(prompt="", second="  ", mark="\\", program="spark-submit"):
    return prompt + f" {mark}\n{second}".join((program, *OPTIONS, SECRET, "etl.py")) + "\n"


PASTES = cases(
    dollar=command("$ ", "> "),
    only_the_first_prompt=command("$ "),
    only_the_later_prompts=command("", "> "),
    with_a_margin=command("    $ ", "    >   "),
    debian=command("ann@edge-1:~/my jobs$ ", "> ") + LOG + "ann@edge-1:~/my jobs$ ",
    red_hat_root=command("[root@edge jobs]# ", "> "),
    bare_root=command("# ", "> "),
    bare_root_on_one_line=f"# cd /jobs\n# spark-submit {' '.join(OPTIONS)} {SECRET} etl.py\n",
    container=command("bash-5.1# ", "> "),
    busybox=command("/opt/spark # ", "> "),
    nameless_user=command("I have no name!@client:/opt/spark$ ", "> "),
    virtual_environment=command("(.venv) (base) ann@edge:~$ ", "> "),
    macos_bash=command("laptop:jobs ann$ ", "> "),
    zsh=command("ann@laptop jobs % ", "> "),
    oh_my_zsh=command("\u279c  jobs git:(main) \u2717 ", "> "),
    starship="jobs on main\n" + command("\u276f ", "\u2219 "),
    fish=command("ann@laptop ~/jobs> "),
    git_bash="ann@PC MINGW64 ~/jobs (main)\n" + command("$ ", "> "),
    powershell=command("(venv) PS C:\\my jobs> ", ">> ", "`").replace("\n", "\r\n"),
    powershell_script=command("& ", "  ", "`", "C:\\spark\\bin\\spark-submit.cmd"),
    cmd=command("C:\\jobs>", "More? ", "^"),
    batch_file="@echo off\nREM it's a spark-submit job\n"
    + command("", "  ", "^", "%SPARK_HOME%\\bin\\spark-submit"),
    after_other_commands="$ ls\netl.py it's\n" + command("$ ", "> "),
    printed_script="$ cat run.sh\n#!/bin/bash\n" + command() + "$ ",
    fence=f"```\n{command()}```",
    prose=f"# Don't panic\n\nNote: `spark-submit`\n\n```sh\n{command()}```\n\nIt's \"done.\n",
    prompt_in_a_list=f"1. Run:\n   ~~~console\n{command('   $ ', '   > ')}   ~~~\n```\n{LOG}```\n",
    half_a_fence=f"{command()}```\n",
    kubectl=f"$ kubectl get sparkapp etl -o yaml\n{MANIFEST}",
    cat=f"[ann@edge ~]$ cat job.yaml\n{MANIFEST}[ann@edge ~]$ kubectl apply -f .\nit: [made\n",
    continued_kubectl=f"PS C:\\> kubectl get sparkapp `\n>> -o yaml\n{MANIFEST}",
    no_prompt=f"kubectl get sparkapp etl -o yaml\n{MANIFEST}",
    time_in_the_prompt=f"[09:30:00] ann@edge ~ $ cat job.yaml\n{MANIFEST}",
    only_the_last_prompt=f"{MANIFEST}ann@edge:~$ \n",
    fenced_manifest=f"Save this:\n```yaml\n{MANIFEST}```\nThen:\n```\nkubectl apply -f .\n```\n",
    printed_properties=f"\ufeff$ cat spark-defaults.conf\n{PROPERTIES}$ \n",
    fenced_properties=f"Ours:\n```properties\n{PROPERTIES}```\n",
)


@pytest.mark.parametrize("text", **PASTES)
def test_it_is_the_job_that_was_meant(text):
    [result] = checked_folder({"job": text})["results"]
    executor = result["executor"]
    assert (executor["count"], executor["memory_mib"]["heap"], codes(result)) == (7, 6144, [])


@pytest.mark.parametrize("text", **PASTES)
def test_an_edit_keeps_what_surrounds_it(text):
    assert edited(text, {"conf": {"spark.executor.memory": "9g"}}) == text.replace("6g", "9g")
    added = edited(text, {"conf": {"spark.executor.cores": "3"}})
    assert job_in(added).conf["spark.executor.cores"] == "3"
    assert edited(added, {"conf": {"spark.executor.cores": None}}) == text


@pytest.mark.parametrize("text", **PASTES)
def test_its_secret_is_masked(text):
    shown = masked_text(Source("job", text))
    assert "hunter22" not in shown
    assert "6g" in shown


def test_a_pasted_manifest_is_masked_by_its_structure():
    text = f"$ cat all.yaml\nkind: Secret\ndata: {{db: swordfish}}\n---\n{MANIFEST}"
    assert "swordfish" not in masked_text(Source("job", text))


def test_a_new_option_is_written_as_its_shell_wants_it():
    text = command("PS> ", ">> ", "`")
    after = edited(text, {"conf": {"spark.note": "it's $x"}})
    assert changed_lines(text, after) == ["+>> --conf 'spark.note=it''s $x' `"]


@pytest.mark.parametrize(
    "text",
    **cases(
        powershell='$heap = "6g"\n$env:SPARK_EXECUTOR_CORES = 3\n'
        "spark-submit --executor-memory $heap C:\\jobs\\etl.py",
        cmd='set OPTS=--executor-memory 6g\nset "SPARK_EXECUTOR_CORES=3"\n'
        "spark-submit %OPTS% C:\\jobs\\etl.py",
    ),
)
def test_windows_variables_and_paths_are_read(text):
    job = job_in(text)
    assert job.conf == {"spark.executor.memory": "6g", "spark.executor.cores": "3"}
    assert job.app.main_file == "C:\\jobs\\etl.py"


def test_every_block_of_a_page_is_read_and_keeps_its_lines():
    blocks = (
        "export SPARK_EXECUTOR_CORES=3\n",
        MANIFEST,
        command(),
        MANIFEST.replace("etl}", "b}"),
    )
    results = checked_all("".join(f"Next:\n```\n{each}```\n" for each in blocks))
    found = {each["location"]["line"]: each["executor"]["cores"] for each in results}
    assert found == {7: 1, 22: 3, 31: 1}


@pytest.mark.parametrize(
    "text",
    **cases(
        fence_in_an_annotation=MANIFEST
        + "status:\n  note: |\n    ```\n    $ spark-submit a.py\n    ```\n",
        usage_in_a_comment=f"# spark-submit --properties-file this a.py\n{PROPERTIES}",
        earlier_try_in_a_comment=f"# spark-submit --num-executors 1 a.py\n{command()}",
        usage_text=f"cat <<END\n$ spark-submit a.py\n```\nEND\n{command()}",
        redirection_on_its_own_line=command("$ ").rstrip() + " \\\n  > etl.log\n",
        comment_after_a_path=f"/opt/bin/login # first\n{command()}",
    ),
)
def test_what_only_looks_like_a_paste_is_left_as_it_is(text):
    assert checked(text)["executor"]["count"] == 7
    assert not job_in(text).app.arguments


@pytest.mark.parametrize(
    ("text", "cause"),
    **cases(
        prompts_in_a_real_script=("#!/bin/sh\n" + command("", "> "), "file named --deploy-mode"),
        lost_backslash=("$ spark-submit -v\n  --num-executors 7 a.py\n", "cut off"),
        page_without_a_job=("Use it: so:\n```\ncurl -d '{\n \"conf\": 1}'\n```\n", "No Spark job"),
        commented_out=(command("# ", "#   "), "No Spark job"),
    ),
)
def test_what_would_not_run_as_it_seems_is_an_error(text, cause):
    assert cause in finding(checked(text), "unreadable-file")["message"]
