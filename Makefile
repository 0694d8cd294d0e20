# Shortcuts over CMake. Each target first installs what it lacks, and says so before it does.
# Packagers can use CMake alone: see docs/building.md.

BUILD ?= build
CMAKE_FLAGS ?=
FUZZ_SECONDS ?= 600
# ccache then shares objects between checkouts in different directories.
export CCACHE_BASEDIR := $(CURDIR)
INSTALL := cmake/install-dependencies.sh $(BUILD)
CTEST := ctest --test-dir $(BUILD) --output-on-failure --no-tests=error -j $(shell nproc)

.PHONY: all demo dependencies build-tests test sanitize fuzz golden accuracy bench package vsix lint format clean configure

all: configure
	@cmake --build $(BUILD) --target warplint

configure:
	@$(INSTALL) build
	@test -f $(BUILD)/build.ninja || cmake -S . -B $(BUILD) -G Ninja \
	  -DCMAKE_CXX_COMPILER=$(if $(filter default,$(origin CXX)),clang++-22,$(CXX)) \
	  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache $(CMAKE_FLAGS)

demo: all
	@$(INSTALL) nvcc
	$(BUILD)/bin/warplint analyze kernels/reduce.cu --kernel reduce_ill \
	  --grid 8192 --block 256 --arg n=16777216

dependencies:
	@for group in build nvcc test sanitize lint; do $(INSTALL) $$group || exit; done

build-tests: configure
	@$(INSTALL) nvcc
	@$(INSTALL) test
	@cmake --build $(BUILD)

test: build-tests
	@$(CTEST) -E 'sanitized'

# The unit tests again, with the parsers and the engine under ASan and UBSan.
sanitize: build-tests
	@$(INSTALL) sanitize
	@cmake --build $(BUILD) --target warplint_tests_sanitized
	@$(CTEST) -R '^sanitized'

fuzz:
	@$(INSTALL) sanitize
	@mkdir -p $(BUILD)/fuzzing $(BUILD)/tools && ln -sfn ../tools $(BUILD)/fuzzing/tools
	@$(MAKE) --no-print-directory configure BUILD=$(BUILD)/fuzzing CMAKE_FLAGS="-DWARPLINT_SANITIZE=ON \
	  -DCMAKE_CXX_FLAGS_RELEASE=-O1 -DWARPLINT_COLLECTOR=OFF -DWARPLINT_PLUGIN=OFF"
	@cmake --build $(BUILD)/fuzzing --target warplint_fuzzer
	tests/tools/fuzz.sh $(BUILD)/fuzzing $(FUZZ_SECONDS)

# Rewrites the expected reports in tests/data/golden, the JSON Schema and the page's types.
golden: configure
	@$(INSTALL) test
	@cmake --build $(BUILD)
	WARPLINT_UPDATE_GOLDEN=1 $(BUILD)/bin/warplint_tests --gtest_filter='*Golden*'
	node tests/web/generate-types.mjs

# Rewrites the generated tables in docs/accuracy.md.
accuracy: all
	@$(INSTALL) nvcc
	PATH="$$PATH:$(abspath $(BUILD))/tools/bin" python3 -B tests/tools/accuracy.py $(BUILD)/bin/warplint

bench: all
	@$(INSTALL) bench
	@$(INSTALL) test
	PATH="$$PATH:$(abspath $(BUILD))/tools/bin" PYTHONPATH=tests/tools \
	  python3 -B tests/bench/main.py $(BUILD)/bin/warplint $(PARTS)

package: all
	@$(INSTALL) package
	cd $(BUILD) && cpack

vsix: configure
	@$(INSTALL) vsix
	editors/vscode/pack.sh $(BUILD)/warplint.vsix

lint: configure
	@$(INSTALL) lint
	@.ci/lint $(BUILD)

format:
	@$(INSTALL) lint
	git ls-files -z '*.cpp' '*.h' | xargs -0 clang-format-22 -i

clean:
	rm -rf $(BUILD)
