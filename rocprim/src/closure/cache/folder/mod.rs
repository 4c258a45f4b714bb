//! A folder of compiled programs, which many processes may use at once with no lock.
//!
//! Each program is one *entry*: a file named `KEY.closure`, where the key is 64 hexadecimal digits.
//! In format 1, an entry holds the line `rocprim closure 1`, then a SHA-256 checksum of the key and
//! the code, and then the code.
//!
//! An entry is written under a temporary name and then renamed, so a reader sees all of it or none
//! of it. The checksum catches whatever else can happen to the file, such as a power cut, or a copy
//! under another key.

use std::fs::{self, File, Metadata, OpenOptions, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::PathBuf;
use std::time::SystemTime;

use rustix::fs::OFlags;
use sha2::{Digest, Sha256};

use super::ClosureCache;

const HEADER: &[u8] = b"rocprim closure 1\n";
const EXTENSION: &str = "closure";
/// The extension of a temporary file is this, and then some random letters.
const UNFINISHED: &str = "closure-unfinished-";
/// The most bytes that the entries of a folder take.
const MAX_BYTES: u64 = 256 << 20;
const WRITABLE_BY_OTHERS: u32 = 0o022;

/// A hash of everything that a program's code depends on, in hexadecimal.
pub(crate) struct Key(String);

impl Key {
    const LEN: usize = 64;

    pub fn of(parts: &[&[u8]]) -> Self {
        let mut hasher = Sha256::new_with_prefix(HEADER);
        for part in parts {
            hasher.update((part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
        Self(format!("{:x}", hasher.finalize()))
    }

    fn file_name(&self) -> String {
        format!("{}.{EXTENSION}", self.0)
    }

    /// The bytes of an entry that come before its code.
    fn preamble(&self, code: &[u8]) -> Vec<u8> {
        [HEADER, &Sha256::new_with_prefix(&self.0).chain_update(code).finalize()].concat()
    }
}

/// Whether a file is an entry, or the temporary file of one. A named folder may hold other files,
/// which must not be removed.
fn is_ours(file_name: &str) -> bool {
    let Some((key, extension)) = file_name.split_once('.') else { return false };
    let is_key = key.len() == Key::LEN && key.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_key && (extension == EXTENSION || extension.starts_with(UNFINISHED))
}

fn only_this_user_can_write(file: &Metadata) -> bool {
    file.uid() == rustix::process::geteuid().as_raw() && file.mode() & WRITABLE_BY_OTHERS == 0
}

pub(crate) struct Folder {
    path: PathBuf,
    is_private: bool,
    max_bytes: u64,
}

impl Folder {
    pub fn of(setting: &ClosureCache) -> Option<Self> {
        Some(Self {
            path: setting.folder()?,
            is_private: *setting == ClosureCache::Private,
            max_bytes: MAX_BYTES,
        })
    }

    /// The code of an entry, or `None` if the entry is missing, damaged or foreign.
    pub fn read(&self, key: &Key) -> Option<Vec<u8>> {
        // Without this flag, opening a named pipe would wait for a writer.
        let flags = OFlags::NONBLOCK.bits() as i32;
        let mut file = OpenOptions::new()
            .read(true)
            .custom_flags(flags)
            .open(self.path.join(key.file_name()))
            .ok()?;
        // These are the facts of the open file, so nobody can swap the file after the check.
        let facts = file.metadata().ok()?;
        let is_trusted = !self.is_private || only_this_user_can_write(&facts);
        if !is_trusted || !facts.is_file() || facts.len() > self.max_bytes {
            return None;
        }

        let mut preamble = [0; HEADER.len() + 32];
        let mut code = Vec::new();
        file.read_exact(&mut preamble).ok()?;
        file.read_to_end(&mut code).ok()?;
        if key.preamble(&code) != preamble {
            return None;
        }
        // `shrink_to` takes this time for the last use. A read-only folder refuses the change.
        _ = file.set_modified(SystemTime::now());
        Some(code)
    }

    /// Adds or replaces an entry. A failure leaves no part of the entry behind.
    pub fn write(&self, key: &Key, code: &[u8]) -> io::Result<()> {
        let entry = [&key.preamble(code), code].concat();
        let bytes_of_others =
            self.max_bytes.checked_sub(entry.len() as u64).ok_or(io::ErrorKind::FileTooLarge)?;
        fs::create_dir_all(&self.path)?;
        if self.is_private {
            fs::set_permissions(&self.path, Permissions::from_mode(0o700))?;
        }
        self.shrink_to(bytes_of_others)?;

        let file_mode = if self.is_private { 0o600 } else { 0o666 };
        let create =
            |path: &_| File::options().write(true).create_new(true).mode(file_mode).open(path);
        let prefix = format!("{}.{UNFINISHED}", key.0);
        let mut file = tempfile::Builder::new().prefix(&prefix).make_in(&self.path, create)?;
        file.write_all(&entry)?;
        file.persist(self.path.join(key.file_name()))?;
        Ok(())
    }

    /// Removes the entries that were used longest ago, until the rest take at most `bytes`. The
    /// temporary file of a process that was killed goes in the same way.
    fn shrink_to(&self, bytes: u64) -> io::Result<()> {
        // Another process may remove a file at any moment.
        let describe = |file: fs::DirEntry| {
            let facts = file.metadata().ok().filter(Metadata::is_file)?;
            is_ours(file.file_name().to_str()?).then_some((
                facts.modified().ok()?,
                facts.len(),
                file.path(),
            ))
        };
        let mut files: Vec<_> = fs::read_dir(&self.path)?.flatten().filter_map(describe).collect();
        files.sort();

        let mut kept_bytes = 0u64;
        for (_, len, path) in files.iter().rev() {
            kept_bytes = kept_bytes.saturating_add(*len);
            if kept_bytes > bytes {
                match fs::remove_file(path) {
                    Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
