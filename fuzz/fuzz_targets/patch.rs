#![no_main]

use te::dsh::patch::{PatchRow, add, find, remove};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let row = PatchRow {
        shim: "/home/te/hooks/shim.mjs".into(),
        bin: "/bin/te".into(),
    };
    let _ = remove(text);
    let Ok(installed) = add(Some(text), &row) else {
        return;
    };
    assert_eq!(find(&installed).unwrap().as_ref(), Some(&row));
    // What could be installed can be installed again, and taken out.
    assert_eq!(add(Some(&installed), &row).unwrap(), installed);
    assert!(
        remove(&installed)
            .unwrap()
            .is_none_or(|rest| find(&rest).unwrap().is_none())
    );
});
