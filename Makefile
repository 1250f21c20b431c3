PYTHON ?= python3
BIN := .venv/bin
ARI := $(BIN)/ari
ORDERS := fixtures/orders
PAIRS := fixtures/examples/customers.csv fixtures/examples/contacts.jsonl

# Training data, which is not part of this repository: see docs/training.md.
CORPUS ?= ../shared/corpus
EXAMPLES ?= $(CORPUS)/../examples
ADVICE ?= $(CORPUS)/../advice
WILD ?= ../shared/wild
SCHEMAS ?= $(wildcard $(addprefix $(WILD)/,adyen/*.yaml xero/*.yaml intercom/*.yaml stripe/*.yaml \
	cyclonedx/bom-1.6.schema.json open-contracting/release-schema.json))
PRE := --pre out/synthetic --pre ari_cli/training/crosswalks/pairs
export OPENBLAS_NUM_THREADS = 1

.PHONY: demo test lint synthetic model encoder accuracy ablation bench

demo: .venv/base
	rm -rf out/demo
	$(ARI) map $(PAIRS) --examples $(PAIRS) -o out/demo/contacts.jsonl
	$(ARI) apply out/demo/contacts.jsonl fixtures/examples/customers.csv --trust confident -o out/demo/contacts.json
	tail -n 4 out/demo/contacts.json
	$(ARI) map $(ORDERS)/source.schema.json $(ORDERS)/target.schema.json
	$(ARI) map $(ORDERS)/source.schema.json $(ORDERS)/target.schema.json -o out/demo/mapping.jsonl
	$(ARI) review out/demo/mapping.jsonl --accept-confident --list
	$(ARI) review out/demo/mapping.jsonl --accept-drops --accept-group '$$'
	$(ARI) apply out/demo/mapping.jsonl $(ORDERS)/records.jsonl -o out/demo/records.jsonl
	head -n 1 out/demo/records.jsonl

test: .venv/dev
	$(BIN)/pytest --quiet --numprocesses 2

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

synthetic: .venv/base
	rm -rf out/synthetic
	$(ARI) synth $(SCHEMAS) --pairs 7 --out-dir out/synthetic

model: synthetic
	$(ARI) train $(PRE) --gold $(CORPUS) --gold $(EXAMPLES) --advice $(ADVICE) -o ari_cli/data/model.jsonl

encoder: .venv/base
	$(BIN)/pip install --quiet --editable '.[transformer]' botocore google-api-python-client
	$(BIN)/python -m ari_cli.training.encoder.distill ari_cli/training/crosswalks/vocabulary ari_cli/data/encoder.jsonl

accuracy: synthetic
	$(BIN)/python -m tests.benchmarks.accuracy $(CORPUS) $(PRE) --gold $(EXAMPLES) --out-dir out/accuracy

ablation: synthetic
	$(BIN)/python -m tests.benchmarks.ablation $(CORPUS) $(PRE) --gold $(EXAMPLES)

bench: .venv/base
	$(BIN)/python -m tests.benchmarks.commands

.venv/base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: .venv/base
	$(BIN)/pip install --quiet --editable '.[dev,cluster,transformer,formats,llm]'
	touch $@
