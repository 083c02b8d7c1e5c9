# The front door. CMake does the building, and never installs anything; scripts/setup does that.
.PHONY: all demo test test-python web test-web explorer test-explorer sanitize fuzz lint check-api format bench clean
.PHONY: threads coverage install dist platforms hashes

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PREFIX ?= /usr/local
MAKEFLAGS += --no-print-directory

all:
	@scripts/setup build
	@scripts/build release $(JOBS) --target byway_cli byway_shared

# DESTDIR=folder stages it there.
install:
	@scripts/setup build
	@scripts/build release $(JOBS) --target byway_installed
	DESTDIR="$(DESTDIR)" cmake --install build --prefix "$(PREFIX)"

dist:
	@scripts/setup build python web
	@scripts/dist $(JOBS) dist
	@ls dist

demo: all
	@demo/run build/byway build/demo

test:
	@scripts/setup build python
	@scripts/build release $(JOBS)
	ctest --preset release --parallel $(JOBS)
	@$(MAKE) test-python
	@$(MAKE) test-web

test-python:
	@scripts/setup python
	@scripts/wheel
	build/venv-python/bin/pytest --quiet

web:
	@scripts/setup web
	@scripts/wasm $(JOBS)

# RECORDING=file follows that while it is written; PORT=number serves on another port.
explorer:
	@scripts/setup web
	@scripts/explorer $(JOBS)
	@node web/explorer/serve.js $(if $(PORT),--port "$(PORT)") $(if $(RECORDING),-- "$(RECORDING)")

test-explorer:
	@scripts/setup build web browser
	@scripts/build release $(JOBS) --target byway_cli web_recording
	@scripts/explorer $(JOBS)
	cd web/explorer && npm run --silent e2e

test-web: web
	@scripts/setup build
	@scripts/build release $(JOBS) --target web_twin
	cd web && npm test --silent --workspace package

sanitize:
	@scripts/setup build python
	@scripts/build sanitize $(JOBS)
	BYWAY_SEEDS=$${BYWAY_SEEDS:-0.25} ctest --preset sanitize --parallel $(JOBS)

threads:
	@scripts/setup build
	@scripts/build threads $(JOBS)
	ctest --preset threads --parallel $(JOBS)

# Afterwards, scripts/coverage.py --missed lists the lines that did not run.
coverage:
	@scripts/setup build python
	@scripts/build coverage $(JOBS)
	@find build/coverage -name '*.gcda' -delete
	ctest --preset coverage --parallel $(JOBS)
	@scripts/coverage.py

# ON="arm64 windows" picks some of those in scripts/platforms.
platforms:
	@scripts/setup web cross
	@scripts/platforms $(JOBS) $(ON)

hashes:
	@scripts/setup build
	@scripts/build release $(JOBS) --target hashes
	build/tests/hashes >build/hashes.txt
	cp build/hashes.txt tests/hashes.txt

# TIME=seconds for each target; TARGETS="obj scene" runs only those. See fuzz/README.md.
fuzz:
	@scripts/setup build fuzz
	@scripts/build fuzz $(JOBS) --target fuzzer fuzz_replay
	@echo $(or $(TARGETS),$$(build/fuzz/fuzz/fuzz_replay)) | xargs -n 1 -P $(JOBS) fuzz/run build/fuzz/fuzz $(or $(TIME),60)

lint: web
	@scripts/setup build python bench lint
	@scripts/tidy $(JOBS)
	@scripts/lint $(JOBS)

check-api: all web
	scripts/check-api

format:
	@scripts/setup python lint
	@scripts/lint --fix

# DATA=folder adds the public levels and meshes; see docs/benchmarks.md.
bench: web
	@scripts/setup build python bench
	@scripts/venv build/venv-bench bench/requirements.txt
	@scripts/build bench $(JOBS)
	@scripts/wheel
	build/venv-bench/bin/python bench/run.py --build build/bench-release $(if $(DATA),--data "$(DATA)")

clean:
	rm -rf build dist web/node_modules web/explorer/dist web/package/dist web/package/src/generated
