"""From the dbt profile to an ADBC driver and its options."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from onefold.errors import OnefoldError
from onefold.warehouses.dialects import DIALECTS, Dialect

LIBPQ_KEYS = (
    "host",
    "port",
    "user",
    "password",
    "connect_timeout",
    "keepalives_idle",
    "sslmode",
    "sslcert",
    "sslkey",
    "sslrootcert",
    "application_name",
)


class AdbcSetting(BaseModel):
    """The `adbc` key of a target in profiles.yml."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    driver: str
    options: dict[str, str] = {}
    on_connect: list[str] = []
    types: dict[str, str] = {}


@dataclass(frozen=True)
class Driver:
    name: str
    dialect: Dialect
    options: Mapping[str, str] = field(repr=False)
    on_connect: Sequence[str] = field(repr=False)

    def without_secrets(self, message: str) -> str:
        """A driver may repeat an option that it cannot read, or a part of its URI."""
        secrets = [
            value
            for name, value in self.options.items()
            if re.search("uri|pass|secret|token|key|credential", name, re.IGNORECASE)
        ]
        secrets += re.findall(r":([^:]+)@", self.options.get("uri", ""))
        for secret in filter(None, secrets):
            message = message.replace(secret, "*****")
        return message


def driver_of(config: Any) -> Driver:
    """`config` is dbt's, for the command that is running."""
    warehouse = config.credentials.type
    if setting := _adbc_setting(config):
        dialect = DIALECTS.get(warehouse, Dialect())
        dialect = replace(dialect, types={**dialect.types, **setting.types})
        return Driver(setting.driver, dialect, setting.options, setting.on_connect)
    if warehouse == "postgres":
        return _postgres_driver(config.credentials)
    raise OnefoldError(
        f"Onefold reaches {warehouse} through an ADBC driver. Install one, and name it "
        f"in profiles.yml under the target '{config.target_name}':\n"
        f"  adbc: {{driver: adbc_driver_{warehouse}, options: {{uri: ...}}}}\n"
        "The package's docs/warehouses.md has examples."
    )


def target_key(config: Any, key: str) -> Any:
    """dbt allows further keys in a target, but does not keep them."""
    from dbt.config.profile import read_profile
    from dbt.config.renderer import ProfileRenderer

    profile = read_profile(config.args.PROFILES_DIR)[config.profile_name]
    given = profile["outputs"][config.target_name].get(key)
    return ProfileRenderer(config.cli_vars).render_data({key: given})[key]


def _adbc_setting(config: Any) -> AdbcSetting | None:
    given = target_key(config, "adbc")
    try:
        return None if given is None else AdbcSetting.model_validate(given)
    except ValidationError as error:
        # The error's own text shows the values.
        first = error.errors()[0]
        path = ".".join(map(str, ["adbc", *first["loc"]]))
        raise OnefoldError(
            f"profiles.yml, target '{config.target_name}', {path}: {first['msg']}. "
            f"The keys of adbc are {', '.join(AdbcSetting.model_fields)}."
        ) from None


def _postgres_driver(credentials: Any) -> Driver:
    from psycopg2.extensions import make_dsn

    keywords = {key: getattr(credentials, key) or None for key in LIBPQ_KEYS}
    if credentials.search_path:
        escaped = credentials.search_path.replace(" ", "\\ ")
        keywords["options"] = f"-c search_path={escaped}"
    uri = make_dsn(dbname=credentials.database, client_encoding="utf8", **keywords)
    on_connect = [f"set role {credentials.role}"] if credentials.role else []
    return Driver(
        "adbc_driver_postgresql", DIALECTS["postgres"], {"uri": uri}, on_connect
    )
