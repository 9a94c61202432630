PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
SPARK_INSTALLED := .venv/.spark-installed
WAREHOUSES_INSTALLED := .venv/.warehouses-installed

export DBT_SEND_ANONYMOUS_USAGE_STATS := false

.PHONY: demo workbench install-all test test-quick test-engines test-spark test-warehouses lint lint-sql lint-python bench attribute-types lock

demo: $(INSTALLED)
	$(BIN)/dbt build
	@echo
	@$(BIN)/dbt --quiet run-operation onefold.summary

workbench: demo
	$(BIN)/onefold workbench

install-all: $(SPARK_INSTALLED) $(WAREHOUSES_INSTALLED)

# The library's short files come last, so that no core waits for a long one.
test: lint
	$(BIN)/pytest --numprocesses auto --dist loadfile --no-loadscope-reorder \
		$(addprefix integration_tests/,identity package command workbench recipes golden library)

test-quick: $(INSTALLED)
	$(BIN)/pytest --numprocesses auto --dist loadfile integration_tests/library integration_tests/package/test_readme.py \
		-k "not (fit_properties or incremental or partitions)"

test-engines: install-all
	$(BIN)/pytest integration_tests/spark integration_tests/warehouses -m "not long"

test-spark: $(SPARK_INSTALLED)
	$(BIN)/pytest integration_tests/spark $(SPARK_TESTS)

test-warehouses: $(WAREHOUSES_INSTALLED)
	$(BIN)/pytest --numprocesses auto --dist loadfile integration_tests/warehouses $(WAREHOUSE_TESTS)

lint: lint-python lint-sql

lint-sql: $(INSTALLED)
	$(BIN)/sqlfluff lint models tests analyses

lint-python: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(INSTALLED)
	$(BIN)/pip install --quiet --requirement benchmarks/requirements.txt
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.memory
	$(BIN)/python -m benchmarks.shapes
	$(BIN)/python -m benchmarks.composite
	$(BIN)/python -m benchmarks.standalone
	$(BIN)/python -m benchmarks.identifiers
	$(BIN)/python -m benchmarks.households
	$(BIN)/python -m benchmarks.distinct_lists
	$(BIN)/python -m benchmarks.ledger
	$(BIN)/python -m benchmarks.golden
	$(BIN)/python -m benchmarks.command
	$(BIN)/python -m benchmarks.plan
	$(BIN)/python -m benchmarks.workbench
	$(MAKE) $(SPARK_INSTALLED)
	$(BIN)/python -m benchmarks.spark
	$(MAKE) $(WAREHOUSES_INSTALLED)
	$(BIN)/python -m benchmarks.warehouses

attribute-types: $(INSTALLED)
	$(BIN)/python -m onefold.type_macro > macros/settings/attribute_types.sql

# dbt-sqlite asks for an older dbt-adapters than dbt-postgres does, and works with this one.
lock:
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --requirement requirements.in --editable ".[assist,workbench]"
	$(BIN)/pip freeze --exclude-editable > requirements.txt
	$(BIN)/pip install --quiet psutil --editable ".[spark]"
	$(BIN)/pip freeze --exclude-editable | grep -vxFf requirements.txt > requirements-spark.txt
	$(BIN)/pip install --quiet adbc-driver-sqlite --editable ".[postgres]"
	$(BIN)/pip install --quiet --no-deps dbt-sqlite
	$(BIN)/pip freeze --exclude-editable | grep -vxFf requirements.txt -f requirements-spark.txt > requirements-warehouses.txt

# The lists are complete. pip would compile on one core, and the packages' own tests too.
install_listed = $(BIN)/pip install --quiet --no-deps --no-compile --requirement $(1) \
	&& $(BIN)/python -m compileall -q -j 0 -x /tests/ .venv/lib

$(INSTALLED): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(call install_listed,requirements.txt)
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -m compileall -q src
	@touch $@

$(SPARK_INSTALLED): requirements-spark.txt $(INSTALLED)
	$(call install_listed,requirements-spark.txt)
	@touch $@

$(WAREHOUSES_INSTALLED): requirements-warehouses.txt $(INSTALLED)
	$(call install_listed,requirements-warehouses.txt)
	@touch $@
