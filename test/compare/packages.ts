// Minimal packages of each kind, and ways to compare them.
import { basename } from 'node:path';
import { compareArchives } from '../../src/compare/compare.js';
import { RULES } from '../../src/report/rules.js';
import { archiveFile, tarball, withRecord, zip } from '../support/archives.js';

const under = (folder, files) => Object.entries(files).map(([path, file]) => [`${folder}/${path}`, file]);

export function npmPackage(version, files = {}, manifest = {}) {
  const json = { name: '@acme/widget', version, pulumi: { resource: true, name: 'widget' }, ...manifest };
  return tarball(under('package', { 'package.json': JSON.stringify(json, null, 2), ...files }));
}

const metadata = (version, headers) =>
  ['Metadata-Version: 2.1', 'Name: Pulumi_Widget', `Version: ${version}`, ...headers, '', 'Name: prose'].join('\n');

export function wheelFiles(version, files = {}, headers = ['Requires-Dist: pulumi>=3.0.0']) {
  return withRecord({ ...files, [`pulumi_widget-${version}.dist-info/METADATA`]: metadata(version, headers) });
}

export const wheelPackage = (...details) => zip(wheelFiles(...details));

export function sdistPackage(version, files = {}, { headers = ['Requires-Dist: pulumi>=3.0.0'], pack = tarball } = {}) {
  return pack(under(`pulumi_widget-${version}`, { 'PKG-INFO': metadata(version, headers), ...files }));
}

/** Takes a path or an archive's bytes. */
export const asFile = (archive, name = 'archive') =>
  typeof archive === 'string' ? { path: archive, filename: basename(archive) } : archiveFile(archive, name);

export const compare = (from, to) => compareArchives(asFile(from, 'old'), asFile(to, 'new'));

/** The packaging findings, one line each. */
export async function packaging(from, to) {
  const { findings } = (await compare(from, to)).report;
  return findings
    .filter(({ rule }) => RULES[rule].area === 'packaging')
    .map(({ severity, rule, summary, sites: [{ file, line }] }) => `${severity} ${rule} ${file}:${line} ${summary}`);
}
