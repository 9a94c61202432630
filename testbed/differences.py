"""Where two nested results differ, with fractions equal to nine places."""


def differences(found, expected, path=""):
    if (
        isinstance(found, dict)
        and isinstance(expected, dict)
        and found.keys() == expected.keys()
    ):
        for name in found:
            yield from differences(found[name], expected[name], f"{path}.{name}")
    elif isinstance(found, list) and isinstance(expected, list):
        if len(found) != len(expected):
            yield f"{path} has {len(found)} items, not {len(expected)}"
        for number, pair in enumerate(zip(found, expected, strict=False)):
            yield from differences(*pair, f"{path}[{number}]")
    elif isinstance(found, float) and isinstance(expected, float):
        if abs(found - expected) > 1e-9:
            yield f"{path} is {found}, not {expected}"
    elif found != expected:
        yield f"{path} is {found!r}, not {expected!r}"


def assert_same(found, expected):
    listed = list(differences(found, expected))
    assert not listed, f"{len(listed)} differences:\n" + "\n".join(listed[:10])
