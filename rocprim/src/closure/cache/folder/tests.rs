use std::process::Command;
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

use super::*;

const CODE: [u8; 950] = [7; 950];
/// With its preamble, an entry of `CODE` has this size.
const ENTRY_BYTES: u64 = 1000;

fn new_folder(is_private: bool, entries: u64) -> (TempDir, Folder) {
    let parent = tempfile::tempdir().unwrap();
    let path = parent.path().join("not yet/there");
    (parent, Folder { path, is_private, max_bytes: entries * ENTRY_BYTES })
}

fn key(number: u8) -> Key {
    Key::of(&[&[number]])
}

fn path_of(folder: &Folder, number: u8) -> PathBuf {
    folder.path.join(key(number).file_name())
}

fn set_age(path: PathBuf, seconds: u64) {
    File::open(path)
        .unwrap()
        .set_modified(SystemTime::now() - Duration::from_secs(seconds))
        .unwrap();
}

#[test]
fn the_bounds_between_the_parts_change_a_key() {
    assert_ne!(Key::of(&[b"ab", b"c"]).0, Key::of(&[b"a", b"bc"]).0);
}

#[test]
fn only_the_default_folder_is_private() {
    let named = Folder::of(&ClosureCache::Folder("/a".into())).unwrap();
    assert!(!named.is_private && named.path == *"/a");
    assert!(Folder::of(&ClosureCache::Private).unwrap().is_private);
    assert!(Folder::of(&ClosureCache::Off).is_none());
}

#[test]
fn an_entry_that_is_changed_cut_short_or_extended_is_not_read() {
    let (_parent, folder) = new_folder(false, 9);
    folder.write(&key(0), b"some code").unwrap();
    assert_eq!(folder.read(&key(0)).unwrap(), b"some code");
    let entry = fs::read(path_of(&folder, 0)).unwrap();
    assert!(entry.starts_with(b"rocprim closure 1\n"));
    for position in 0..entry.len() {
        let mut changed = entry.clone();
        changed[position] ^= 1;
        for damaged in [&changed, &entry[..position], &[&entry[..], &[0]].concat()] {
            fs::write(path_of(&folder, 0), damaged).unwrap();
            assert_eq!(folder.read(&key(0)), None, "at {position}");
        }
    }
    folder.write(&key(0), b"some code").unwrap();
    assert_eq!(folder.read(&key(0)).unwrap(), b"some code");
}

#[test]
fn another_keys_entry_a_pipe_and_a_device_are_not_read() {
    let (_parent, folder) = new_folder(false, 9);
    folder.write(&key(0), &CODE).unwrap();
    fs::copy(path_of(&folder, 0), path_of(&folder, 1)).unwrap();
    assert!(Command::new("mkfifo").arg(path_of(&folder, 2)).status().unwrap().success());
    std::os::unix::fs::symlink("/dev/zero", path_of(&folder, 3)).unwrap();
    for number in 1..=4 {
        assert_eq!(folder.read(&key(number)), None, "{number}");
    }
}

#[test]
fn a_private_folder_is_closed_to_others_and_trusts_no_file_that_they_can_write() {
    let (_parent, folder) = new_folder(true, 9);
    folder.write(&key(0), &CODE).unwrap();
    assert_eq!(fs::metadata(&folder.path).unwrap().mode() & 0o777, 0o700);
    assert_eq!(fs::metadata(path_of(&folder, 0)).unwrap().mode() & 0o777, 0o600);
    assert!(folder.read(&key(0)).is_some());
    fs::set_permissions(path_of(&folder, 0), Permissions::from_mode(0o620)).unwrap();
    assert_eq!(folder.read(&key(0)), None);
    assert!(Folder { is_private: false, ..folder }.read(&key(0)).is_some());
}

#[test]
fn a_file_of_another_user_is_not_trusted() {
    // Root owns this file. Root itself can give a file away.
    let file = tempfile::NamedTempFile::new().unwrap();
    let others = match std::os::unix::fs::chown(&file, Some(12345), None) {
        Ok(()) => file.path(),
        Err(_) => "/etc/passwd".as_ref(),
    };
    assert!(!only_this_user_can_write(&fs::metadata(others).unwrap()));
}

#[test]
fn the_entries_used_longest_ago_and_unfinished_files_make_room_but_other_files_stay() {
    let (_parent, folder) = new_folder(false, 4);
    for number in 0..3 {
        folder.write(&key(number), &CODE).unwrap();
        set_age(path_of(&folder, number), 100 - u64::from(number));
    }
    let unfinished = folder.path.join(key(9).file_name() + "-unfinished-Ab12Cd");
    let unrelated = folder.path.join(key(9).file_name() + ".sig");
    for path in [&unfinished, &unrelated] {
        fs::write(path, CODE).unwrap();
        set_age(path.clone(), 1000);
    }
    assert!(folder.read(&key(0)).is_some());
    for number in 3..5 {
        folder.write(&key(number), &CODE).unwrap();
    }
    assert_eq!(
        [0, 1, 2, 3, 4].map(|number| path_of(&folder, number).exists()),
        [true, false, true, true, true]
    );
    assert!(!unfinished.exists() && unrelated.exists());

    assert!(folder.write(&key(5), &[0; 4 * ENTRY_BYTES as usize]).is_err());
    assert_eq!(fs::read_dir(&folder.path).unwrap().count(), 5);
}

#[test]
fn a_failed_write_leaves_nothing() {
    let (_parent, folder) = new_folder(false, 9);
    fs::create_dir_all(path_of(&folder, 0)).unwrap();
    assert!(folder.write(&key(0), &CODE).is_err());
    assert_eq!(fs::read_dir(&folder.path).unwrap().count(), 1);
}

/// Threads share nothing here but the folder, as processes would.
#[test]
fn writers_and_readers_at_once_see_only_whole_entries_of_their_key() {
    let (_parent, folder) = new_folder(true, 5);
    let use_folder = |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        for _ in 0..300 {
            let number = rng.u8(..10);
            match folder.read(&key(number)) {
                Some(code) => assert_eq!(code, [number; CODE.len()]),
                // Another thread may take the temporary file away, to make room.
                None => _ = folder.write(&key(number), &[number; CODE.len()]),
            }
        }
    };
    thread::scope(|scope| (0..8).for_each(|seed| _ = scope.spawn(move || use_folder(seed))));
    folder.write(&key(0), &CODE).unwrap();
    assert!(fs::read_dir(&folder.path).unwrap().count() <= 5);
}
