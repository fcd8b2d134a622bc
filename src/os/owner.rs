//! Who owns what `te` writes. Under `sudo`, a file of root's in someone's home would lock them out of it.
//!
//! Some file systems have no owners, so a failure here is no error. On Windows a file inherits its folder's rules.

#[cfg(unix)]
pub use unix::{give_file_away, give_folder_away, keep_owner};
#[cfg(windows)]
pub use windows::{give_file_away, give_folder_away, keep_owner};

#[cfg(unix)]
mod unix {
    use std::fs::{File, Metadata};
    use std::os::unix::fs::{MetadataExt, fchown, lchown};
    use std::path::Path;

    const ROOT: u32 = 0;

    /// A file that root has just created at `path` goes to the owner of its folder.
    pub fn give_file_away(file: &File, path: &Path) {
        if let Some(heir) = file.metadata().ok().and_then(|new| heir(&new, path)) {
            let _ = fchown(file, Some(heir.uid()), Some(heir.gid()));
        }
    }

    /// The same for a folder.
    pub fn give_folder_away(path: &Path) {
        let new = path.symlink_metadata().ok().filter(Metadata::is_dir);
        if let Some(heir) = new.and_then(|new| heir(&new, path)) {
            let _ = lchown(path, Some(heir.uid()), Some(heir.gid()));
        }
    }

    fn heir(new: &Metadata, path: &Path) -> Option<Metadata> {
        let folder = (new.uid() == ROOT).then(|| path.with_file_name("."))?;
        folder.metadata().ok().filter(|folder| folder.uid() != ROOT)
    }

    /// For a file that is to replace `old`. Anyone may keep its group, and only root its user.
    pub fn keep_owner(file: &File, old: &Metadata) {
        let _ = fchown(file, None, Some(old.gid()));
        let _ = fchown(file, Some(old.uid()), None);
    }
}

#[cfg(windows)]
mod windows {
    use std::fs::{File, Metadata};
    use std::path::Path;

    pub fn give_file_away(_: &File, _: &Path) {}

    pub fn give_folder_away(_: &Path) {}

    pub fn keep_owner(_: &File, _: &Metadata) {}
}
