"""Seeded damage to bytes and to JSON."""

from copy import deepcopy

PIECES = [
    *(bytes([code]) for code in b"\n\r\t\0 \"'\\`#$&*-:=?!|>%,.(){}[]09"),
    *(b"\r\n", b"---\n", b"<<: ", b"&a ", b"*a", b"{{ x }}", b"{% if x %}\n", b"${", b"$("),
    *(b"\\u", b"<<E\n", b"9" * 5000, b"e99", b"Gi", b"\xff"),
    *(character.encode() for character in "\ufeff\u2028\x85\xa0\u0663\xb2\U0001f680"),
]
ODD_VALUES = [
    *(None, True, 0, -1, 0.5, 2**62, 1e300, "", " ", "0", "-1", "x", "1e99", "\u0663", "9" * 5000),
    *("{{ x }}", "${X}", "a\nb", "true", "Always", "yunikorn", "volcano", "kueue", "client"),
    *([], [None], ["x"], [{}], [[]], {}, {"x": None}, {"x": "y"}, {"name": []}, {"limits": 1}),
]
ODD_KEYS = [
    *("containers", "initContainers", "volumes", "resources", "limits", "template", "spec", "name"),
    *("driver", "executor", "server", "config", "podOverrides", "affinity", "nodeSelector", "gpu"),
    *("sparkConf", "labels", "schedule", "image", "deps", "memory_limits", "container_causes"),
    *("gang_resources", "operator_gang", "source_index", "spark.master", "spark.task.cpus"),
]


def with_damaged_bytes(data, random):
    for _ in range(random.randint(1, 3)):
        start = random.randint(0, len(data))
        end = start + random.choice([0, 0, 1, 5, 40])
        elsewhere = random.randint(0, len(data))
        piece = random.choice([b"", random.choice(PIECES), data[elsewhere : elsewhere + 30]])
        data = data[:start] + piece + data[end:]
    return data


def with_odd_values(data, random):
    data = deepcopy(data)
    for _ in range(random.randint(1, 2)):
        holder, key = random.choice(list(_slots(data)))
        if isinstance(holder, dict) and random.random() < 0.3:
            key = random.choice(ODD_KEYS)
        value = deepcopy(random.choice(ODD_VALUES))
        holder[key] = {random.choice(ODD_KEYS): value} if random.random() < 0.2 else value
    return data


def _slots(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from _slots(value)
