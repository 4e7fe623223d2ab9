/** Graviton types have a "g" after their generation; Grace ones have "-gb". Terraform reads this pattern too. */
export const ARM_INSTANCE_TYPE = /^(a1\.|[a-z]+\d+g|.*-gb\d)/;
