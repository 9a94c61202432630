import click


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("flags", nargs=-1, type=click.UNPROCESSED)
def build(flags: tuple[str, ...]) -> None:
    """Run dbt build, also where dbt cannot run the package.

    It takes the flags of dbt build, and has its exit codes. On Postgres and other such
    warehouses, the package runs in an embedded DuckDB and its models are published.
    """
    from onefold.warehouses.command import build_with_dbt

    raise SystemExit(build_with_dbt(flags))
