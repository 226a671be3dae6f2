// The second thread of `Zipper`: it answers each list of files with its zip, in order.
import { parentPort } from "node:worker_threads";
import { type Packed, writeZip } from "./write-zip.ts";

parentPort?.on("message", (files: Packed[]) => parentPort?.postMessage(writeZip(files)));
