#include "analyzer/project/triton.h"

#include <llvm/Support/Path.h>

#include "analyzer/support/files.h"
#include "runtime/measurement/json_util.h"

namespace warplint::project {

std::optional<source::LaunchHint> readTritonLaunch(const std::string& file) {
  constexpr uint32_t kThreadsPerWarp = 32;
  llvm::SmallString<256> metadataPath(file);
  llvm::sys::path::replace_extension(metadataPath, ".json");
  const std::string path = metadataPath.str().str();
  const auto text = file.ends_with(".cubin") || file.ends_with(".ptx") ? support::tryReadFile(path)
                                                                       : std::nullopt;
  if (!text || text->find("\"num_warps\"") == std::string::npos) return std::nullopt;
  const llvm::json::Value document = measurement::parseJsonFile(*text, path);
  const measurement::JsonNode metadata(document, path);
  source::LaunchHint hint;
  hint.block = {kThreadsPerWarp * metadata["num_warps"].getCount(), 1, 1};
  hint.dynamicShared = metadata["shared"].getCount();
  if (metadata.hasKey("num_ctas") && metadata["num_ctas"].getCount() > 1)
    hint.cluster = metadata.hasKey("cluster_dims")
                       ? metadata["cluster_dims"].getDim3()
                       : ir::Dim3{metadata["num_ctas"].getCount(), 1, 1};
  return hint;
}

}  // namespace warplint::project
