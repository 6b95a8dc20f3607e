//! The export: entries in the order of their keys, each key written as its difference from the
//! one before, and one checksum over all. Equal contents give equal bytes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use super::{DatabaseFault as Fault, EntryVisitor, FORMAT, entry};
use crate::files::{Draft, FileKind};

pub(super) const MAGIC: &[u8] = FileKind::EXPORT_MAGIC;
/// Marks the end of the records. A record begins with a length of key, and no key is this long.
const END: u8 = u8::MAX;

/// Writes the entries that `entries` visits, atomically, and returns their number.
pub(super) fn write(
    path: &Path,
    entries: impl FnOnce(EntryVisitor) -> Result<(), Fault>,
) -> Result<u64, Fault> {
    if !matches!(FileKind::of(path)?, FileKind::Missing | FileKind::Empty | FileKind::Export) {
        return Err(Fault::InTheWay);
    }
    let mut out = Checksummed::new(BufWriter::new(Draft::new(path, FileKind::Export)?));
    out.write(&[MAGIC, &FORMAT.to_le_bytes()])?;
    let (mut previous, mut count) = (Vec::new(), 0);
    entries(&mut |key, value| {
        let shared = key.iter().zip(&previous).take_while(|(new, old)| new == old).count();
        let lengths = [shared, key.len() - shared, value.len()].map(|length| length as u8);
        out.write(&[&lengths, &key[shared..], value])?;
        key.clone_into(&mut previous);
        count += 1;
        Ok(())
    })?;
    out.write(&[&[END]])?;
    out.write(&[&out.checksum()])?;
    out.stream.into_inner().map_err(io::Error::from)?.commit()?;
    Ok(count)
}

/// Visits the entries of an export. The checksum comes last, so trust them only after `Ok`.
pub(super) fn read(path: &Path, visit: EntryVisitor<'_>) -> Result<(), Fault> {
    let mut input = Checksummed::new(BufReader::new(File::open(path)?));
    input.read(&mut [0; MAGIC.len()])?;
    let format = u32::from_le_bytes(input.array()?);
    if format != FORMAT {
        return Err(Fault::Version(format));
    }
    let (mut key, mut value) = (Vec::new(), Vec::new());
    while let [shared] = input.array()?
        && shared != END
    {
        let (shared, [added, length]) = (usize::from(shared), input.array()?.map(usize::from));
        key.resize(shared + added, 0);
        input.read(&mut key[shared..])?;
        value.resize(length, 0);
        input.read(&mut value)?;
        entry::read(&key, &value)?;
        visit(&key, &value)?;
    }
    if input.checksum() != input.array()? || !input.stream.fill_buf()?.is_empty() {
        return Err(Fault::damaged("it fails its checksum"));
    }
    Ok(())
}

/// A stream, and the checksum of what has passed through it.
struct Checksummed<S> {
    stream: S,
    hasher: crc32fast::Hasher,
}

impl<S> Checksummed<S> {
    fn new(stream: S) -> Self {
        Self { stream, hasher: crc32fast::Hasher::new() }
    }

    fn checksum(&self) -> [u8; 4] {
        self.hasher.clone().finalize().to_le_bytes()
    }
}

impl<S: Write> Checksummed<S> {
    fn write(&mut self, parts: &[&[u8]]) -> io::Result<()> {
        parts.iter().try_for_each(|part| {
            self.hasher.update(part);
            self.stream.write_all(part)
        })
    }
}

impl<S: Read> Checksummed<S> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        self.stream.read_exact(bytes)?;
        self.hasher.update(bytes);
        Ok(())
    }

    fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.read(&mut bytes).map(|()| bytes)
    }
}
