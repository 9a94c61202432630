{#- dbt appends this macro's text to the package's own Python models, and to no others.
    It is their only way to get vars, which keeps the settings from ever being stale. -#}
{% macro py_script_comment() %}
{%- set version = onefold.version() %}
def onefold_settings():
    """Check that the library suits the package, and hand it the settings."""
    import gc
    import importlib.util
    import sys

    if "onefold.settings" not in sys.modules:
        # The library's imports would otherwise have all of dbt's objects searched for cycles.
        gc.freeze()
    is_installed = importlib.util.find_spec("onefold") is not None
    found = is_installed and getattr(importlib.import_module("onefold"), "__version__", None)
    if found != "{{ version }}":
        raise ImportError(
            "The Onefold package needs its Python library at version {{ version }}, "
            f"but {found or 'none'} is installed. In dbt's environment, run: "
            "pip install {{ '.' if project_name == 'onefold' else './dbt_packages/onefold' }}"
        )

    from onefold import progress
    from onefold.settings import Settings

    progress.forward_to({{ onefold.python_logger() }})
    return Settings.from_json({{ tojson(tojson(onefold.settings())) }})


SETTINGS = onefold_settings()


def inputs(session, **relations):
    from onefold.stages.earlier import Earlier
    from onefold.stages.inputs import Inputs

    earlier = {{ onefold.earlier_tables() }}
    return Inputs(SETTINGS, session, relations, earlier, {{ onefold.scratch_name() }})
{% endmacro %}
