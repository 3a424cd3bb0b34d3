#include <dlfcn.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "generator/load/load_schema.h"
#include "generator/model/strings.h"
#include "generator/same_tables.h"
#include "generator/wire_judge.h"
#include "generator/workspace.h"

namespace warren::test {
namespace {

namespace fs = std::filesystem;

fs::path CorpusFolder() {
  const char* shared = std::getenv("WARREN_SHARED_DIR");
  return (shared != nullptr ? fs::path(shared) : SourcePath("../shared")) / "corpus";
}

/// Generates a folder of schemas, compiles the output as one library, and loads that.
class Corpus : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(CorpusFolder())) GTEST_SKIP() << CorpusFolder() << " is absent";
  }

  void TearDown() override {
    if (library_ != nullptr) dlclose(library_);
  }

  void Generate(const fs::path& folder) {
    std::vector<std::string> words = FilesBelow(folder, ".proto");
    words.insert(words.end(),
                 {"-I", folder.string(), "--include_imports", "--descriptor_set_out=set"});
    const Outcome sources = workspace_.Protoc(words);
    ASSERT_EQ(sources.status, 0) << sources.err;
    words.emplace_back("--warren_opt=index=corpus_files");
    ASSERT_EQ(workspace_.Protoc(words).status, 0);
  }

  void Load() {
    std::string unit;
    for (const std::string& name : FilesBelow(workspace_.Path("out"))) {
      if (!name.ends_with(".h")) unit += Cat("#include \"", name, "\"\n");
    }
    workspace_.Write("all.cpp",
                     unit + R"(extern "C" [[gnu::visibility("default")]] const void* Files() {
                                            return &warren::detail::corpus_files;
                                          })");
    const Outcome built =
        workspace_.Compile({"-shared", "-fPIC", "-fvisibility=hidden", "all.cpp", "-o", "all.so"});
    ASSERT_EQ(built.status, 0) << built.err;
    if (HasOtherCompiler()) {
      const Outcome checked = workspace_.CompileWithOther({"-fsyntax-only", "all.cpp"});
      EXPECT_EQ(checked.status, 0) << checked.err;
    }
    library_ = dlopen(workspace_.Path("all.so").c_str(), RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(library_, nullptr) << dlerror();
    const auto files = reinterpret_cast<const void* (*)()>(dlsym(library_, "Files"));
    files_ = *static_cast<const std::span<const FileInfo* const>*>(files());
    for (const FileInfo* file : files_)
      types_.insert(types_.end(), file->types.begin(), file->types.end());
  }

  std::ptrdiff_t Count(TypeKind kind) const {
    return std::count_if(types_.begin(), types_.end(),
                         [kind](const TypeInfo* type) { return type->kind == kind; });
  }

  Workspace workspace_;
  void* library_ = nullptr;
  std::span<const FileInfo* const> files_;
  std::vector<const TypeInfo*> types_;
};

/// Like the engine's own types, it keeps its data private and does not initialise it.
std::string StandIn(const generator::Message& message) {
  std::string members = message.fields.empty() ? "void* handle;" : "";
  for (const generator::Field& field : message.fields) {
    members += Cat(field.info.kind == FieldKind::kFloat ? "float " : "unsigned long long ",
                   field.info.name, "[", std::max(field.info.max_count, 1U), "];");
  }
  return Cat("#pragma once\nnamespace ", message.file->cpp_namespace.substr(2), " { class ",
             message.info.name, " { public: ", message.info.name, "() {} protected: ", members,
             "}; }\n");
}

TEST_F(Corpus, UsagiGeneratesUnchangedAndCompiles) {
  const fs::path folder = CorpusFolder() / "usagi";
  const auto loaded = generator::LoadSchemaFiles({folder.string()}, FilesBelow(folder, ".proto"));
  ASSERT_TRUE(loaded) << loaded.ToString();
  EXPECT_EQ(loaded.ToString(), "");
  ASSERT_NO_FATAL_FAILURE(Generate(folder));
  for (const generator::File& file : loaded->model.files) {
    for (const std::string& header : file.includes) workspace_.Write("out/" + header, "");
    for (const generator::Message& message : file.messages) {
      if (!message.from_header.empty())
        workspace_.Write("out/" + message.from_header, StandIn(message));
    }
  }
  ASSERT_NO_FATAL_FAILURE(Load());

  EXPECT_EQ(files_.size(), 70);
  EXPECT_EQ(Count(TypeKind::kComponent), 89);
  EXPECT_EQ(Count(TypeKind::kEvent), 54);
  EXPECT_EQ(Count(TypeKind::kStruct), 151);
  ExpectSameTables(files_, loaded->schema);
  ExpectWireRoundTrips(workspace_.Read("set"), types_, 2);
}

class NanopbCorpus : public Corpus, public testing::WithParamInterface<const char*> {};

TEST_P(NanopbCorpus, GeneratesCompilesAndCrossesTheWire) {
  const fs::path folder = CorpusFolder() / "nanopb" / GetParam();
  ASSERT_NO_FATAL_FAILURE(Generate(folder));
  ASSERT_NO_FATAL_FAILURE(Load());
  EXPECT_EQ(files_.size(), FilesBelow(folder, ".proto").size());
  const auto loaded = generator::LoadSchemaFolders({folder.string()});
  ASSERT_TRUE(loaded) << loaded.ToString();
  ExpectSameTables(files_, loaded->schema);
  ExpectWireRoundTrips(workspace_.Read("set"), types_, 30);
}

INSTANTIATE_TEST_SUITE_P(Folders, NanopbCorpus,
                         testing::Values("alltypes", "alltypes_proto3", "comments", "fixed_count",
                                         "infinity_nan", "intsizes", "map", "multiple_files",
                                         "no_messages", "oneof", "proto3_optional", "sort_by_tag",
                                         "special_characters"),
                         [](const auto& instance) { return std::string(instance.param); });

}  // namespace
}  // namespace warren::test
