// Written by scripts/core-symbols.ts from the published core SDKs. Do not edit.
import type { RegistryName } from '../../../ecosystems/ecosystems.js';

/** Names of `pulumi` that came together. Any release between the two versions could not be had, and may have them. */
export interface Arrival {
  lastWithout: string;
  firstWith: string;
  names: string[];
}

/** Oldest first. */
export const CORE_SYMBOLS: Record<RegistryName, Arrival[]> = {
  // Up to 3.280.0.
  npm: [
    { lastWithout: '3.6.1', firstWith: '3.7.0', names: ['runtime.call'] },
    { lastWithout: '3.20.0', firstWith: '3.21.0', names: ['allAliases'] },
    { lastWithout: '3.38.0', firstWith: '3.39.0', names: ['getOrganization'] },
    { lastWithout: '3.48.0', firstWith: '3.49.0', names: ['runtime.invokeSingle'] },
    { lastWithout: '3.49.0', firstWith: '3.50.0', names: ['jsonStringify'] },
    { lastWithout: '3.50.2', firstWith: '3.51.1', names: ['jsonParse'] },
    { lastWithout: '3.54.0', firstWith: '3.55.0', names: ['StackReferenceOutputDetails'] },
    {
      lastWithout: '3.108.1',
      firstWith: '3.111.1',
      names: ['ResourceTransform', 'ResourceTransformArgs', 'ResourceTransformResult'],
    },
    { lastWithout: '3.117.0', firstWith: '3.119.0', names: ['runtime.registerStackTransform'] },
    { lastWithout: '3.120.0', firstWith: '3.121.0', names: ['runtime.registerResourceTransform'] },
    {
      lastWithout: '3.124.0',
      firstWith: '3.125.0',
      names: [
        'InvokeTransform',
        'InvokeTransformArgs',
        'InvokeTransformResult',
        'getAllResources',
        'runtime.registerInvokeTransform',
      ],
    },
    { lastWithout: '3.132.0', firstWith: '3.133.0', names: ['runtime.invokeOutput', 'runtime.invokeSingleOutput'] },
    { lastWithout: '3.133.0', firstWith: '3.134.1', names: ['unknown'] },
    {
      lastWithout: '3.135.0',
      firstWith: '3.135.1',
      names: ['InputPropertiesError', 'InputPropertyError', 'InputPropertyErrorDetails'],
    },
    { lastWithout: '3.139.0', firstWith: '3.141.0', names: ['InvokeOutputOptions', 'deferredOutput'] },
    { lastWithout: '3.163.0', firstWith: '3.165.0', names: ['resourceName', 'resourceType'] },
    { lastWithout: '3.169.0', firstWith: '3.171.0', names: ['runtime.callSingle'] },
    {
      lastWithout: '3.181.0',
      firstWith: '3.182.0',
      names: [
        'ResourceHook',
        'ResourceHookArgs',
        'ResourceHookBinding',
        'ResourceHookFunction',
        'ResourceHookOptions',
        'runtime.registerResourceHook',
      ],
    },
    { lastWithout: '3.186.0', firstWith: '3.187.0', names: ['getRootDirectory'] },
    { lastWithout: '3.207.0', firstWith: '3.208.0', names: ['Stash', 'StashArgs'] },
    { lastWithout: '3.216.0', firstWith: '3.217.0', names: ['requirePulumiVersion'] },
    {
      lastWithout: '3.217.1',
      firstWith: '3.218.0',
      names: ['ErrorHook', 'ErrorHookArgs', 'ErrorHookFunction', 'runtime.registerErrorHook'],
    },
    { lastWithout: '3.237.0', firstWith: '3.238.0', names: ['runtime.registerPackage'] },
    { lastWithout: '3.247.0', firstWith: '3.248.0', names: ['recover'] },
    {
      lastWithout: '3.261.0',
      firstWith: '3.262.0',
      names: ['invokeOptionsFromResourceOptions', 'invokeOutputOptionsFromResourceOptions'],
    },
    {
      lastWithout: '3.263.0',
      firstWith: '3.264.0',
      names: ['StateMigration', 'StateMigrationArgs', 'StateMigrationResult'],
    },
  ],
  // Up to 3.272.0.
  pypi: [
    { lastWithout: '3.5.1', firstWith: '3.6.0', names: ['runtime.call'] },
    { lastWithout: '3.38.0', firstWith: '3.39.0', names: ['get_organization'] },
    { lastWithout: '3.54.0', firstWith: '3.55.0', names: ['StackReferenceOutputDetails'] },
    { lastWithout: '3.108.1', firstWith: '3.109.0', names: ['runtime.invoke_async'] },
    {
      lastWithout: '3.109.0',
      firstWith: '3.110.0',
      names: ['ResourceTransform', 'ResourceTransformArgs', 'ResourceTransformResult'],
    },
    { lastWithout: '3.117.0', firstWith: '3.118.0', names: ['runtime.register_stack_transform'] },
    { lastWithout: '3.120.0', firstWith: '3.121.0', names: ['deprecated', 'runtime.register_resource_transform'] },
    {
      lastWithout: '3.125.0',
      firstWith: '3.126.0',
      names: ['InvokeTransform', 'InvokeTransformArgs', 'InvokeTransformResult', 'runtime.register_invoke_transform'],
    },
    { lastWithout: '3.133.0', firstWith: '3.134.1', names: ['runtime.invoke_output'] },
    {
      lastWithout: '3.136.1',
      firstWith: '3.137.0',
      names: ['InputPropertiesError', 'InputPropertyError', 'InputPropertyErrorDetails'],
    },
    { lastWithout: '3.140.0', firstWith: '3.141.0', names: ['InvokeOutputOptions', 'deferred_output'] },
    { lastWithout: '3.163.0', firstWith: '3.165.0', names: ['get_type_token', 'type_token'] },
    { lastWithout: '3.170.0', firstWith: '3.171.0', names: ['runtime.call_single'] },
    { lastWithout: '3.173.0', firstWith: '3.174.0', names: ['runtime.invoke_output_single', 'runtime.invoke_single'] },
    {
      lastWithout: '3.181.0',
      firstWith: '3.182.0',
      names: ['ResourceHook', 'ResourceHookArgs', 'ResourceHookBinding', 'ResourceHookFunction', 'ResourceHookOptions'],
    },
    { lastWithout: '3.186.0', firstWith: '3.187.0', names: ['get_root_directory'] },
    { lastWithout: '3.207.0', firstWith: '3.208.0', names: ['Stash'] },
    { lastWithout: '3.216.0', firstWith: '3.217.0', names: ['require_pulumi_version'] },
    { lastWithout: '3.218.0', firstWith: '3.219.0', names: ['ErrorHook', 'ErrorHookArgs', 'ErrorHookFunction'] },
    { lastWithout: '3.230.0', firstWith: '3.231.0', names: ['error_hook', 'resource_hook'] },
    { lastWithout: '3.246.0', firstWith: '3.247.0', names: ['runtime.register_package'] },
    { lastWithout: '3.253.0', firstWith: '3.254.0', names: ['run'] },
    {
      lastWithout: '3.263.0',
      firstWith: '3.264.0',
      names: ['StateMigration', 'StateMigrationArgs', 'StateMigrationResult'],
    },
  ],
};
