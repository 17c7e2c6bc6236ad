//! Files, stored once each under the SHA-256 of their contents.

use super::{Store, Transaction, values};
use crate::cache::sha256;
use crate::error::{Context, Error, Result};
use std::io::{Read, Write};

/// A file is stored in parts, so that none has to fit in memory.
const PART_BYTES: u64 = 1 << 20;

impl Transaction<'_> {
    pub fn has_blob(&mut self, digest: &str) -> Result<bool> {
        let sql = "SELECT part FROM blobs WHERE digest = $1 LIMIT 1";
        Ok(!self.rows(sql, &values![digest.to_owned()])?.is_empty())
    }

    /// `digest` must be that of `contents`.
    pub fn put_blob(&mut self, digest: &str, mut contents: impl Read) -> Result<()> {
        for part in 0_i64.. {
            let mut bytes = Vec::new();
            let length = contents.by_ref().take(PART_BYTES).read_to_end(&mut bytes);
            let length = length.doing("read a problem's file")?;
            let sql = "INSERT INTO blobs VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
            self.execute(sql, &values![digest.to_owned(), part, bytes])?;
            // The last part is the first that is not full, even if it is empty.
            if (length as u64) < PART_BYTES {
                break;
            }
        }
        Ok(())
    }
}

impl Store {
    /// Returns the digest.
    pub fn put_bytes(&self, bytes: &[u8]) -> Result<String> {
        let digest = sha256(bytes).doing("hash a file")?;
        self.write_aside(|transaction| transaction.put_blob(&digest, bytes))?;
        Ok(digest)
    }

    pub fn copy_blob(&self, digest: &str, target: &mut impl Write) -> Result<()> {
        self.read(|transaction| {
            for part in 0_i64.. {
                let sql = "SELECT contents FROM blobs WHERE digest = $1 AND part = $2";
                let bytes: Option<Vec<u8>> =
                    transaction.value(sql, &values![digest.to_owned(), part])?;
                let missing = || Error::new(format!("the database has lost the file {digest}"));
                let bytes = bytes.ok_or_else(missing)?;
                target.write_all(&bytes).doing("write a problem's file")?;
                if (bytes.len() as u64) < PART_BYTES {
                    break;
                }
            }
            Ok(())
        })
    }

    pub fn blob(&self, digest: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy_blob(digest, &mut bytes)?;
        Ok(bytes)
    }
}
