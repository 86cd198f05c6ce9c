import type { DependencyFile, Requirement } from '../dependency.js';
import { fromInterval, twinRequirement } from './twin.js';
import { fieldOf, propertiesIn, readProjectXml } from './xml.js';

// Pulumi.Aws, Pulumiverse.Time, but neither the core SDK nor its parts for F# and for automation
const PROVIDER = /^(pulumi|pulumiverse)\.(?!fsharp$|automation$)(\w+)$/i;

/** A `.csproj`, `.fsproj` or `.vbproj`, or the `Directory.Packages.props` that holds their versions. */
export function readDotnetProject(file: DependencyFile): Requirement[] {
  const elements = readProjectXml(file);
  const properties = propertiesIn(elements, 'PropertyGroup');
  return elements
    .filter(({ name }) => name === 'PackageReference' || name === 'PackageVersion')
    .flatMap((element) => {
      const [, publisher, name] = PROVIDER.exec(fieldOf(element, 'Include') ?? '') ?? [];
      if (!publisher || !name) return [];
      const written = fieldOf(element, 'VersionOverride') ?? fieldOf(element, 'Version') ?? '';
      const version = written.replace(/\$\((\w+)\)/, (reference, key) => properties.get(key) ?? reference);
      return twinRequirement(providerNamed(name), fromInterval(version), publisher.toLowerCase());
    });
}

/** NuGet's names drop hyphens. Most capitals stand for none (`DigitalOcean`), but those of a qualifier do: `AwsNative`. */
function providerNamed(name: string): string {
  return name.replace(/(?<=.)(Native|Build)$/, '-$1').toLowerCase();
}
