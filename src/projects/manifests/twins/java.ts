import { type DependencyFile, type Requirement, readDependencyText } from '../dependency.js';
import { fromInterval, twinRequirement } from './twin.js';
import { fieldOf, propertiesIn, readProjectXml } from './xml.js';

const GROUP = 'com.pulumi';
const CORE = 'pulumi';

export function readPom(file: DependencyFile): Requirement[] {
  const elements = readProjectXml(file);
  const properties = propertiesIn(elements, 'properties');
  return elements
    .filter((element) => element.name === 'dependency' && fieldOf(element, 'groupId') === GROUP)
    .flatMap((element) => {
      const written = fieldOf(element, 'version') ?? '';
      const version = written.replace(/\$\{([\w.-]+)\}/, (reference, key) => properties.get(key) ?? reference);
      return requirementOf(fieldOf(element, 'artifactId'), version);
    });
}

/** A build script is code, of which only coordinates that are spelled out are read: `"com.pulumi:aws:6.1.0"`. */
export function readGradleScript(file: DependencyFile): Requirement[] {
  const code = readDependencyText(file).replace(/^[ \t]*\/\/.*/gm, '');
  return [...code.matchAll(/["']com\.pulumi:([\w-]+)(?::([^"'\s]*))?["']/g)].flatMap(([, artifact, version = '']) =>
    requirementOf(artifact, version.replace(/\+$/, '*')),
  );
}

function requirementOf(artifact: string | undefined, version: string): Requirement[] {
  return artifact && artifact !== CORE ? [twinRequirement(artifact, fromInterval(version))] : [];
}
