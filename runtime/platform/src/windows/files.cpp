#include "warren/platform/files.h"

#include "win32.h"

// It needs windows.h first.
#include <aclapi.h>

#include <algorithm>
#include <atomic>

#include "../file_faults.h"
#include "warren/platform/file_system.h"

namespace warren::platform {
namespace {

using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

/// Virus scanners, indexers and editors hold a file for a moment, and then no one else can have it.
template <class Attempt>
bool Persevere(DWORD passing_error, const Attempt& attempt) {
  for (DWORD wait_ms = 1; !attempt(); wait_ms *= 2) {
    const DWORD error = GetLastError();
    if ((error != ERROR_SHARING_VIOLATION && error != passing_error) || wait_ms > 512) return false;
    Sleep(wait_ms);
  }
  return true;
}

/// Not a folder, a pipe or a device such as NUL.
bool IsRegular(HANDLE file, BY_HANDLE_FILE_INFORMATION& info) {
  return GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &info) != 0 &&
         (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0;
}

bool CreateFolders(const Path& folder) {
  if (folder.Parent() == folder || OpenExisting(folder)) return true;
  return CreateFolders(folder.Parent()) &&
         (CreateDirectoryW(SystemName(folder).c_str(), nullptr) != 0 ||
          GetLastError() == ERROR_ALREADY_EXISTS);
}

/// Calls `create` with new names that start with `stem`, until one is not taken.
template <class Create>
std::optional<std::string> CreateUnique(const std::string& stem, const Create& create) {
  static std::atomic<std::uint32_t> count = 0;
  for (;;) {
    std::string path = Cat(stem, GetCurrentProcessId(), "-", count++);
    if (create(SystemName(path).c_str())) return path;
    if (GetLastError() != ERROR_FILE_EXISTS && GetLastError() != ERROR_ALREADY_EXISTS) return {};
  }
}

Handle CreateNew(const wchar_t* name, void* security = nullptr) {
  SECURITY_ATTRIBUTES attributes = {sizeof attributes, security, FALSE};
  return Own(
      CreateFileW(name, GENERIC_WRITE, 0, &attributes, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr));
}

/// Who may use the file. Null if it is missing, or on a drive without permissions.
LocalMemory SecurityOf(const Path& path, SECURITY_INFORMATION wanted, PSID* owner = nullptr) {
  PSECURITY_DESCRIPTOR security = nullptr;
  if (const Handle file = OpenExisting(path, READ_CONTROL, FILE_FLAG_OPEN_REPARSE_POINT)) {
    GetSecurityInfo(file.get(), SE_FILE_OBJECT, wanted, owner, nullptr, nullptr, nullptr,
                    &security);
  }
  return {security, LocalFree};
}

}  // namespace

Result<std::string> ReadFile(const std::string& path, std::size_t max_size) {
  Handle file;
  const auto open = [&] { return (file = OpenExisting(path, GENERIC_READ)) != nullptr; };
  if (!Persevere(ERROR_LOCK_VIOLATION, open)) return CannotRead(path, ErrorText());
  BY_HANDLE_FILE_INFORMATION info = {};
  if (!IsRegular(file.get(), info)) return CannotRead(path, kNotRegular);
  const std::uint64_t expected = std::uint64_t{info.nFileSizeHigh} << 32U | info.nFileSizeLow;
  if (expected > max_size) return TooLarge(path, max_size);

  // The spare byte notices a file that has grown.
  std::string bytes(static_cast<std::size_t>(expected) + 1, '\0');
  std::size_t size = 0;
  for (DWORD count = 1; count != 0;) {
    if (size == bytes.size()) bytes.resize(2 * size);
    const auto room = static_cast<DWORD>(std::min<std::size_t>(bytes.size() - size, 1U << 24U));
    if (::ReadFile(file.get(), &bytes[size], room, &count, nullptr) == 0) {
      return CannotRead(path, ErrorText());
    }
    size += count;
    if (size > max_size) return TooLarge(path, max_size);
  }
  bytes.resize(size);
  return bytes;
}

Status StoreFile(const std::string& path, std::string_view bytes, bool durable) {
  if (Path(path).Name().empty()) return CannotWrite(path, kNotRegular);
  Path target = Path::FromNative(SystemName(path));
  if (const Handle old = OpenExisting(path, FILE_READ_ATTRIBUTES)) {
    BY_HANDLE_FILE_INFORMATION info = {};
    if (!IsRegular(old.get(), info)) return CannotWrite(path, kNotRegular);
    if ((info.dwFileAttributes & FILE_ATTRIBUTE_READONLY) != 0) return CannotWrite(path, kReadOnly);
  }
  if (IsLink(target)) target = RealPath(target);
  if (target.IsEmpty()) return CannotWrite(path, "it is a link that leads nowhere");
  if (!CreateFolders(target.Parent())) return CannotWrite(path, ErrorText());

  const LocalMemory security = SecurityOf(target, DACL_SECURITY_INFORMATION);
  Handle file;
  const std::optional<std::string> temporary = CreateUnique(
      Narrow(target.Native().native()) + ".tmp",
      [&](const wchar_t* name) { return (file = CreateNew(name, security.get())) != nullptr; });
  if (!temporary) return CannotWrite(path, ErrorText());
  const std::wstring from = SystemName(*temporary);
  const std::wstring to = SystemName(target);
  const auto rename = [&] {
    const DWORD flags = MOVEFILE_REPLACE_EXISTING | (durable ? MOVEFILE_WRITE_THROUGH : 0);
    return MoveFileExW(from.c_str(), to.c_str(), flags) != 0;
  };
  if (WriteAll(file.get(), bytes) && (!durable || FlushFileBuffers(file.get()) != 0) &&
      CloseHandle(file.release()) != 0 && Persevere(ERROR_ACCESS_DENIED, rename)) {
    return {};
  }
  const std::string reason = ErrorText();
  file.reset();
  DeleteFileW(from.c_str());
  return CannotWrite(path, reason);
}

// Both take the permissions of their folder, and each user has a temporary folder of their own.
std::optional<std::string> CreateUniqueFile(const std::string& stem) {
  return CreateUnique(stem, [](const wchar_t* name) { return CreateNew(name) != nullptr; });
}

std::optional<std::string> CreateUniqueFolder(const std::string& stem) {
  return CreateUnique(stem,
                      [](const wchar_t* name) { return CreateDirectoryW(name, nullptr) != 0; });
}

bool HasTrustedOwner(const std::string& path) {
  PSID owner = nullptr;
  const LocalMemory security = SecurityOf(path, OWNER_SECURITY_INFORMATION, &owner);
  if (!security || owner == nullptr) return false;
  if (IsWellKnownSid(owner, WinBuiltinAdministratorsSid) ||
      IsWellKnownSid(owner, WinLocalSystemSid))
    return true;
  HANDLE opened = nullptr;
  if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &opened) == 0) return false;
  const Handle token(opened);
  alignas(TOKEN_USER) char user[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
  DWORD size = 0;
  return GetTokenInformation(token.get(), TokenUser, user, sizeof user, &size) != 0 &&
         EqualSid(owner, reinterpret_cast<TOKEN_USER*>(user)->User.Sid) != 0;
}

}  // namespace warren::platform
