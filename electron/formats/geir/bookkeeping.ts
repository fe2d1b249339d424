// A compiled operator has dozens of attributes, of which a handful say what it computes.

const PREFIXES = [
  'tvm_',
  'tbe_',
  'ub_',
  'l1_',
  'l2_',
  'automic_',
  'atomic_',
  'continuous_',
  'ref_var_',
  'graphop_',
  'lxfusion',
  'LxFusion',
];

/** These follow the operator's own name. */
const SUFFIXES = ['_kernelname', '_pattern'];

const NAMES = new Set([
  'INPUT_IS_VAR',
  'OUTPUT_IS_VAR',
  'OwnerGraphIsUnknown',
  'algo',
  'async_flag',
  'broacast_real_dim_cnt',
  'compile_info_json',
  'compile_info_key',
  'format',
  'framework_type',
  'fusion_scope',
  'globalworkspace_size',
  'globalworkspace_type',
  'imply_type',
  'inferred_format',
  'isCheckSupported',
  'is_first_node',
  'is_input_const',
  'is_last_node',
  'memory_size',
  'node_def',
  'op_def',
  'op_para_size',
  'original_format',
  'original_op_names',
  'output_alignment_vector',
  'output_memsize_vector',
  'pass_name',
  'reference',
  't_in_datatype',
  't_out_datatype',
  'to_be_deleted',
  'topic_type',
  'true_branch_stream',
  'use_cudnn_on_gpu',
  'version',
  'workspace_reuse_flag',
]);

const PATTERN = new RegExp(`^(?:${PREFIXES.join('|')})|(?:${SUFFIXES.join('|')})$`);

/** Whether an attribute is one of the compiler's notes to itself. */
export function isBookkeeping(name: string): boolean {
  return name.startsWith('_') || NAMES.has(name) || PATTERN.test(name);
}
