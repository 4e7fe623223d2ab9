/**
 * The library's name where it outlasts a run: in AWS, in clusters and in users' files. It never changes, and the
 * package for cdktn, which renames the library everywhere else, keeps it too.
 */
export const STORED_NAME = "cdktf-aws-clusters";
