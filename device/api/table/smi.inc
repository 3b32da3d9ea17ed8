// What benchmark clients ask of ROCm SMI. librocm_smi64 exports these, without versions. Ids from 1500.
API_RETURNING(SmiResult, 1500, rsmi_init, none, Constant | Deviceless, NeverFails, (init_flags, Bits64))
API_RETURNING(SmiResult, 1501, rsmi_shut_down, none, Constant | Deviceless, NeverFails)
API_RETURNING(SmiResult, 1502, rsmi_num_monitor_devices, none, Constant | Deviceless, NeverFails,
    (num_devices, Out<Uint>))
API_RETURNING(SmiResult, 1503, rsmi_dev_pci_id_get, none, Constant | Deviceless, NeverFails, (dv_ind, Uint),
    (bdfid, Out<Bits64>))
API_RETURNING(SmiResult, 1504, rsmi_dev_gpu_clk_freq_get, none, Query | Deviceless, NeverFails, (dv_ind, Uint),
    (clk_type, Uint), (f, Out<rsmi_frequencies_t>))
API_RETURNING(SmiResult, 1505, rsmi_dev_gpu_metrics_info_get, none, Query | Deviceless, NeverFails, (dv_ind, Uint),
    (pgpu_metrics, Out<rsmi_gpu_metrics_t>))
API_RETURNING(SmiResult, 1506, rsmi_dev_metrics_xcd_counter_get, none, Constant | Deviceless, NeverFails,
    (dv_ind, Uint), (xcd_counter_value, Out<Short>))
API_RETURNING(SmiResult, 1507, rsmi_status_string, none, Constant | Deviceless, NeverFails, (status, Uint),
    (status_string, TextOut))
