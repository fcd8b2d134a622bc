//! Reads the bytes as they are and as zstd frames, first half of them and then all.
#![no_main]

use std::io::Cursor;
use te::dsh::log::{Bookmark, header};
use te::session::{ReadOptions, Summary};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let framed: Vec<u8> = bytes
        .chunks(700)
        .flat_map(|chunk| zstd::bulk::compress(chunk, 1).unwrap())
        .collect();
    let options = ReadOptions {
        place: &Default::default(),
        machine: &te::mechanisms::facts::NoMachine,
        unlearned_until_ms: 0,
    };
    for log in [bytes, &framed] {
        let Ok(Some(header)) = header(&mut Cursor::new(log)) else {
            continue;
        };
        let (mut bookmark, mut summary) = (Bookmark::default(), Summary::default());
        for part in [&log[..log.len() / 2], log] {
            bookmark
                .advance(&mut Cursor::new(part), &header, |event| {
                    summary.observe(&event, &options)
                })
                .unwrap();
        }
    }
});
