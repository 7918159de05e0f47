import json

from tests.core.pool_objects import SYSTEM, node_pool

JOB = "executor: {pod_memory: 8Gi, cpu_request: '2', instances: 6}\n"


def check(folder, *options):
    folder.write("job.yaml", JOB)
    folder.write("cluster.json", json.dumps([SYSTEM, node_pool("m5.2xlarge")]))
    return folder.run("check", "job.yaml", "--snapshot", "cluster.json", *options).stdout


def test_check_prints_what_is_launched_at_list_prices(folder):
    printed = check(folder, "--spot-discount", "50")
    assert "2 x m5.2xlarge, spot, in pool spark" in printed
    assert "$0.38, at list prices, and 50% off for spot" in printed


def test_a_price_file_wins_over_the_policy_and_keeps_its_discount(folder):
    folder.write("sparkgauge.toml", "[prices]\ncpu_hour = 1\ndiscount_percent = 10\n")
    assert "$14.40, at your prices less 10%" in check(folder)
    folder.write("prices.csv", "name,price,currency\nm5.2xlarge,5,EUR\n")
    assert "9.00 EUR, at your prices less 10%" in check(folder, "--prices", "prices.csv")
