import re

import yaml

from integration_tests.package.scenarios import groups
from testbed.project import REPOSITORY


def test_the_settings_in_the_readme_work_as_they_stand(project):
    readme = (REPOSITORY / "README.md").read_text()
    (example,) = re.findall(r"```yaml\n(# dbt_project.yml\n.*?)```", readme, re.DOTALL)
    project.configure(yaml.safe_load(example)["vars"]["onefold"])
    project.write(
        "models/stg_contacts.sql",
        "select 1 as contact_id, 'Bob Verne' as name, '17 May 1980' as born, null as email",
    )
    project.load(
        "customers",
        """
        from (
            values
                (2, 'Robert', 'Verne', date '1980-05-17', 'bob@x.example'),
                (3, 'Ann', 'Verne', date '1983-09-02', 'ann@x.example')
        ) as customers (id, first_name, last_name, born, email)
        """,
    )
    shop = {"name": "shop", "schema": "raw", "tables": [{"name": "customers"}]}
    project.write("models/sources.yml", {"sources": [shop]})
    project.build()
    assert project.groups("person") == groups("1,2 3")
