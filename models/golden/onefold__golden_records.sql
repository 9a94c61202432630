{{ onefold.overridden_survivors(
    ref('int_onefold__survivors').render(), ref('onefold__overrides').render()
) }}
